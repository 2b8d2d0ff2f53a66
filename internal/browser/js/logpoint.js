// The condition of a logpoint, or of a trial of one. It returns whether to stop.
// Each part is a text, or [expression, function that evaluates it].
(mark, {limit, callStack, variables, trial}, parts) => {
  const show = (value) => {
    if (typeof value !== 'object' || value instanceof Error) return String(value);
    try { return JSON.stringify(value); } catch { return Object.prototype.toString.call(value); }
  };
  const counts = globalThis[Symbol.for('seqtest.logpoints')] ??= {};
  const count = counts[mark] = (counts[mark] ?? 0) + 1;
  if (count > limit) return !trial;
  const results = [];
  let message = parts.map((part) => {
    if (typeof part === 'string') return part;
    const result = {expression: part[0]};
    try { result.value = show(part[1]()); } catch (error) { result.error = String(error); }
    results.push(result);
    return result.value ?? `[${result.error}]`;
  }).join('');
  __seqtestDebug(`${mark} ${trial ? JSON.stringify(results) : ''}`);
  if (trial) return false;
  if (variables) for (const {expression, value, error} of results) message += `\n  ${expression} = ${value ?? error}`;
  if (callStack) message += new Error().stack.split('\n').slice(1).filter((line) => !line.includes('seqtest://')).map((line) => '\n' + line).join('');
  console.log(message);
  return count === limit;
}
