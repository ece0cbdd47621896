// Which cells of a sentence are fixed, faulty, changed in a pass, or moved by the last re-parse.

const span = (token) => token && `${token.start} ${token.end}`;

/** With heads as places in the text, which a split or a join elsewhere leaves alone. */
function cells(tokens) {
  return new Map(tokens.map((token) => [span(token), { ...token, head: tokens[token.head - 1]?.start }]));
}

/** Gives `drawTree`'s marks. `previous` is the state before the edit that led here. */
export function cellMarks(state, previous) {
  const [before, after] = [cells(previous?.tokens ?? []), cells(state.tokens)];
  // In the first pass a person knows what they changed. Later, it is what to look at.
  const changes = state.stage === "first" ? [] : [...state.changes.first, ...(state.changes.second ?? [])];
  return (word, cell) => {
    const token = state.tokens[word - 1];
    const old = before.get(span(token));
    const fixed = token.fixed.includes(cell);
    return {
      fixed: fixed && state.stage === "first", // Later, every cell is.
      moved: !fixed && old && cell !== "word" && old[cell] !== after.get(span(token))[cell],
      changed: changes.some((change) => change.word === word && change.kind === cell),
      faulty: state.faults.some((fault) => fault.word === word && fault.cell === cell),
    };
  };
}
