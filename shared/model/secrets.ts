import type { Cause } from './cause';

/** The fields of a spec that GKE fills in, or that name a resource. Any other text in it may be a secret. */
const PUBLIC_FIELD =
  /^(name|parent|@type|(project|cluster|nodePool)Id|status|statusMessage|conditions|selfLink|instanceGroupUrls|zone|locations?|(sub)?network|networkConfig|serviceAccount|reservationAffinity|\w*[vV]ersion|\w+Type)$/;
/** The owner chooses the keys of these, so one that is called `name` is no more public than the rest. */
const FREE_FORM_FIELD = /^(metadata|labels|resourceLabels|resourceManagerTags|sysctls)$/;

/** In letters and digits. A shorter value, or a shorter part of one, cannot be told from an ordinary word. */
const SHORTEST = { value: 4, part: 10 };

/** An escape such as `\n` is no part of a word. */
const WORD = /\\(?:[nrt]|u[\da-f]{4})|([\p{L}\p{N}]+)/gu;

const HIDDEN = '[hidden]';

export type Hide = (text: string) => string;

/**
 * Google's errors can echo a value of the spec, such as a startup script. This hides them in an error's text. They may
 * be escaped or cut short by then, so only letters and digits are compared.
 */
export function hidingValuesOf(...specs: string[]): Hide {
  const values = specs
    .flatMap((spec) => privateValues(JSON.parse(spec)))
    .map((value) => wordsIn(value).reduce((all, { word }) => all + word, ''));
  const all = values.join(' ');

  return (text) => {
    const words = wordsIn(text);
    const echoes: { start: number; end: number }[] = [];
    for (const [first, { start }] of words.entries()) {
      let run = '';
      for (const next of words.slice(first)) {
        run += next.word;
        if (!all.includes(run)) break;
        const isValue = (value: string): boolean =>
          next === words.at(-1) ? value.startsWith(run) : value === run;
        if (run.length < SHORTEST.part && (run.length < SHORTEST.value || !values.some(isValue))) continue;
        const last = echoes.at(-1);
        if (last && start <= last.end) last.end = Math.max(last.end, next.end);
        else echoes.push({ start, end: next.end });
      }
    }
    return echoes.reduceRight(
      (rest, { start, end }) => rest.slice(0, start) + HIDDEN + rest.slice(end),
      text,
    );
  };
}

export function hiddenIn(causes: Cause[], hide: Hide): Cause[] {
  return causes.map((cause) => (cause.text ? { ...cause, text: hide(cause.text) } : cause));
}

/** For errors that there is no spec at hand to compare with. */
export function withoutQuotes(causes: Cause[]): Cause[] {
  return causes.map((cause) => {
    const copy = { ...cause };
    delete copy.text;
    return copy;
  });
}

function privateValues(json: unknown, isFreeForm = false): string[] {
  if (typeof json === 'string') return [json];
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([field, value]) =>
    !isFreeForm && PUBLIC_FIELD.test(field) ? [] : privateValues(value, FREE_FORM_FIELD.test(field)),
  );
}

function wordsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(WORD)].flatMap(({ 1: word, index: start }) =>
    word ? { word: word.toLowerCase(), start, end: start + word.length } : [],
  );
}

/** What a message says in place of a spec. */
export function whereSpecIs({ id }: { id: string }): string {
  return `\`lifeguard incidents show ${id}\` prints its spec.`;
}
