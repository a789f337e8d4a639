import { OUR_AGENT } from '../../model/owner';
import { targetName } from '../../model/target';
import { describeQuota } from '../text/words';
import { type ActionSpecs, worded } from './spec';

export const REQUEST_QUOTA: ActionSpecs<'request-quota'> = {
  'request-quota': {
    remedy: 'request-quota',
    nodes: () => 'keeps',
    budget: ['change'],
    // A quota request goes to Cloud Quotas, and does not touch the cluster.
    gates: { waives: ['clusterBusy', 'clusterLock'] },
    zones: () => null,
    configChange: () => null,
    words: ({ quota, limit, value }) =>
      worded(['ask', 'Asking', 'Asked'], `Google to raise ${describeQuota(quota)} from ${limit} to ${value}`),
    async send({ quota, value }, { quotas }, { incident: { target }, settings }) {
      const why = `The GKE node pool ${targetName(target)} cannot get its nodes. Requested by ${OUR_AGENT}.`;
      await quotas.fileRequest(target.project, quota, value, { why, email: settings.quota.contactEmail });
      return null;
    },
    foundBy: {
      hasLanded: async ({ quota, value }, { quotas }, { target }) =>
        (await quotas.request(target.project, quota))?.asked === value,
    },
    // A request is filed only if it is above the limit and above any that stands.
    isSafeToRepeat: true,
    adviceQuotesRefusal: true,
    quotaRefusalIsFinal: true,
  },
};
