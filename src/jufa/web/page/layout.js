// Where a tree's words and arcs go. A long sentence wraps into rows, like text.

const PAUSE = /^[，。；：、！？,;:]$/;
const CLOSER = /^[，。；：、！？,;:.”’）」』》)]$/;
const PORT = 8;

/** Rows of 0-based word indices. They depend only on the words, so they stay put between edits. */
export function breakRows(tokens, widths, room) {
  const rows = [];
  const between = (from, to) => widths.slice(from, to).reduce((sum, width) => sum + width, 0);
  for (let first = 0; first < tokens.length; ) {
    let stop = first + 1;
    while (stop < tokens.length && between(first, stop + 1) <= room) stop++;
    if (stop < tokens.length) {
      if (stop > first + 1 && CLOSER.test(tokens[stop].text)) stop--;
      // Fewer arcs pass a comma, so break after one if that wastes little.
      for (let end = stop; between(first, end) > 0.8 * room; end--) {
        if (PAUSE.test(tokens[end - 1].text)) {
          stop = end;
          break;
        }
      }
    }
    rows.push(Array.from({ length: stop - first }, (_, offset) => first + offset));
    first = stop;
  }
  return rows;
}

/**
 * The arcs that touch one row, as combs: all those from one head to one side share a level.
 * `centres` maps the row's word indices to x. A word in another row is reached at `edges`.
 */
export function combs(tokens, centres, [leftEdge, rightEdge]) {
  const [first] = centres.keys();
  const place = (index) => centres.get(index) ?? (index < first ? leftEdge : rightEdge);
  const found = new Map();
  tokens.forEach((token, dependent) => {
    const head = token.head - 1;
    if (!tokens[head] || head === dependent) return;
    if (!centres.has(head) && !centres.has(dependent)) return;
    const side = Math.sign(dependent - head);
    const start = place(head) + (centres.has(head) ? side * PORT : 0);
    const key = `${head} ${side}`;
    if (!found.has(key)) found.set(key, { head, side, start, left: start, right: start, teeth: [] });
    const comb = found.get(key);
    const end = place(dependent);
    comb.teeth.push({ dependent, end });
    comb.left = Math.min(comb.left, end);
    comb.right = Math.max(comb.right, end);
  });
  const narrowFirst = [...found.values()].sort((a, b) => a.right - a.left - (b.right - b.left));
  narrowFirst.forEach((comb, index) => {
    const under = narrowFirst.slice(0, index).filter((o) => o.left < comb.right && comb.left < o.right);
    comb.level = 1 + Math.max(0, ...under.map((other) => other.level));
  });
  return narrowFirst;
}
