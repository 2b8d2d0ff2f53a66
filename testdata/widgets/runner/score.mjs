const linesShown = 14;

// Compares a tool's outcome {ran, passed, step, text} with what the job expects.
// A broken job that fails for anything but its bug is a false failure.
export function judge({id, bug}, outcome) {
  if (!outcome?.ran) return {id, kind: 'did not run', text: outcome?.text ?? 'no result'};
  if (outcome.passed) return bug ? {id, kind: 'false pass', text: bug.why} : {id, kind: 'right'};
  if (bug && (outcome.step === bug.step || bug.cause?.test(outcome.text))) return {id, kind: 'right'};
  const intended = bug ? `, but the bug is: ${bug.why}` : '';
  return {id, kind: 'false failure', text: `failed at step ${outcome.step}${intended}\n${outcome.text}`};
}

export function printScore(tool, verdicts, seconds) {
  const count = (kind) => verdicts.filter((verdict) => verdict.kind === kind).length;
  console.log(`${tool}: ${count('right')} of ${verdicts.length} right; false passes ${count('false pass')}, ` +
    `false failures ${count('false failure')}, not run ${count('did not run')}; ${seconds.toFixed(1)} s`);
  for (const {id, kind, text} of verdicts.filter((verdict) => verdict.kind !== 'right')) {
    console.log(`  ${kind}: ${id}`);
    for (const line of text.split('\n').filter((each) => each.trim()).slice(0, linesShown)) console.log(`      ${line}`);
  }
}

// Returns the reasons to fail a run, given the verdicts of the tools that took part, in the same order of jobs.
export function objections({seqtest, playwright}) {
  const againstSeqtest = ({kind}, index) => {
    if (kind === 'false failure') return !playwright || playwright[index].kind === 'right';
    return kind !== 'right';
  };
  return [
    ...(seqtest ?? []).filter(againstSeqtest).map(({id, kind}) => `seqtest: ${kind}: ${id}`),
    ...(playwright ?? []).filter(({kind}) => kind === 'did not run').map(({id, kind}) => `playwright: ${kind}: ${id}`),
  ];
}
