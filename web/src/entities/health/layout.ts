import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Reference } from "../data";
import { referenceVerdict } from "../marks";

/** Its x and y are those of its top left corner. */
export interface Box extends Point {
  width: number;
  height: number;
}

export interface Drawing {
  width: number;
  height: number;
  nodes: { name: string; box: Box }[];
  edges: { reference: Reference; line: string; box: Box }[];
}

export function shortened(name: string): string {
  return name.length > 28 ? `${name.slice(0, 27)}…` : name;
}

/** Splits references into groups that share no entity, those with a broken one first. Apart, they wrap to fit the page. */
export function islands(references: readonly Reference[]): Reference[][] {
  let groups: Reference[][] = [];
  for (const reference of references) {
    const ends = [reference.from, reference.entity];
    const joined = groups.filter((group) => group.some(({ from, entity }) => ends.includes(from) || ends.includes(entity)));
    groups = [...groups.filter((group) => !joined.includes(group)), [...joined.flat(), reference]];
  }
  const broken = (group: Reference[]): number => group.filter(({ state }) => state === "broken").length;
  return groups.sort((a, b) => broken(b) - broken(a));
}

function cornered({ x = 0, y = 0, width = 0, height = 0 }: Partial<Box>): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Leaves and reaches each point level, so that a line runs straight under its label and into its arrow. */
function curve(points: readonly Point[]): string {
  return points
    .map(({ x, y }, i) => {
      const last = points[i - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join(" ");
}

function route(from: Box, label: Box, to: Box, bends: readonly Point[]): string {
  const middle = label.y + label.height / 2;
  if (from === to) {
    const side = from.x + from.width - 16;
    return `M${side},${from.y + from.height} V${middle} H${from.x + 16} V${from.y + from.height}`;
  }
  const forward = from.x < to.x;
  const side = (box: Box, right: boolean): number => box.x + (right ? box.width : 0);
  const between = bends.slice(1, -1).filter(({ x }) => x < label.x - 30 || x > label.x + label.width + 30);
  const inner = [...between, { x: label.x, y: middle }, { x: label.x + label.width, y: middle }];
  // An arrow that points back has a lane of its own, or its head would seem to belong to a line that leaves there.
  const lane = (box: Box): number => box.y + box.height / 2 + (forward ? 0 : -14);
  const end = { x: side(to, !forward), y: lane(to) };
  return curve([
    { x: side(from, forward), y: lane(from) },
    ...inner.sort((a, b) => (forward ? a.x - b.x : b.x - a.x)),
    { x: end.x + (forward ? -8 : 8), y: end.y },
    end,
  ]);
}

export function draw(references: readonly Reference[]): Drawing {
  const graph = new Graph({ multigraph: true }).setGraph({ rankdir: "LR", nodesep: 14, edgesep: 10, ranksep: 72, marginx: 4, marginy: 4 });
  const names = [...new Set(references.flatMap(({ from, entity }) => [from, entity]))];
  // Names are not used as keys, since the layout keeps those in plain objects, where "constructor" is taken.
  const key = (name: string): string => `n${names.indexOf(name)}`;
  for (const name of names) graph.setNode(key(name), { width: Math.max(124, 8 * shortened(name).length + 24), height: 48 });
  references.forEach((reference, i) => {
    const width = Math.max(7 * shortened(reference.name).length, 6.8 * referenceVerdict(reference).words.length + 18) + 12;
    graph.setEdge(key(reference.from), key(reference.entity), { width, height: 40, labelpos: "c" }, `e${i}`);
  });
  layout(graph);
  const nodes = names.map((name) => ({ name, box: cornered(graph.node(key(name))) }));
  const boxOf = (name: string): Box => nodes[names.indexOf(name)]?.box ?? cornered({});
  const edges = references.map((reference, i) => {
    const edge = graph.edge(key(reference.from), key(reference.entity), `e${i}`);
    const box = cornered(edge);
    return { reference, box, line: route(boxOf(reference.from), box, boxOf(reference.entity), edge.points ?? []) };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, nodes, edges };
}
