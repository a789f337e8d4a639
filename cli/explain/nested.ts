/** Deeper than any log nests an error, and shallow enough for the stack. */
const MAX_DEPTH = 12;

/** Each field of a value, at any depth, with its name. A list's items have the name of the list. */
export function* fieldsIn(value: unknown, name = '', depth = 0): Iterable<[string, unknown]> {
  if (depth > MAX_DEPTH) return;
  if (!Array.isArray(value)) yield [name, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, inner] of Object.entries(value))
    yield* fieldsIn(inner, Array.isArray(value) ? name : key, depth + 1);
}

/** The value without what lies deeper than we read. */
export function cutToDepth(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const fields = depth < MAX_DEPTH ? Object.entries(value) : [];
  return Object.fromEntries(fields.map(([name, inner]) => [name, cutToDepth(inner, depth + 1)]));
}

/** A schema takes far longer to refuse a record than this does, and a log can hold many that are not ours. */
export function hasField(record: unknown, ...names: string[]): boolean {
  return typeof record === 'object' && record !== null && names.some((name) => name in record);
}
