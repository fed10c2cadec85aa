// The data of a page, as core/export/page_*.cpp write it. It is private to the page: each export
// carries the script that reads it.

/** Each entry is the difference from the one before it. */
type Differences = number[];

/** Before and after; of two runs, the left and the right. */
type BySide<T> = [T, T];

/** A position in `Page.sources`, and a line. */
type CodeLine = [number, number];

interface Page {
  title: string;
  writer: string;
  /** Whether the stops were generated, as against written by a person. */
  generated: boolean;
  /** Whether it was exported for one function or pass. */
  narrowed: boolean;
  runs: Run[];
  stops: Stop[];
  /** For a fix: where off goes wrong. */
  opening: {
    position: Place;
    instr: number | null;
    reg: number | null;
    sentence: string;
    showsBug: boolean;
  } | null;
  /** Number, text, sign as in a patch, and the modes that the line is for. */
  sources: { file: string; lines: [number, string, string, string][] }[];
  /** Frames and states, which are named by their positions here. */
  pieces: (PackedFrame | PackedState)[];
  /** Name, bank, register file, and the 16-bit halves that it covers, half open. */
  registers: [string, string, string, number, number][];
  /** Text, CSS classes, and a position in `registers` or -1. */
  tokens: [string, string, number][];
  /** The tokens of a line: compact, and exact. */
  texts: [number[], number[]][];
}

/** Indices of the trace, which `Func.index` and `Pass.index` repeat. */
interface Place { run: number; function: number; pass: number; step: number | null }

interface Stop {
  position: Place;
  where: string;
  instr: number | null;
  reg: number | null;
  /** None means all. */
  columns: string[];
  title: string;
  note: string;
}

interface Run {
  name: string;
  /** `release` says where LLVM behaved as this mode does. */
  fix: { release: string; change: string; review: string } | null;
  compiler: string;
  command: string;
  /** Null where it is that of the first run. */
  input: { name: string; kind: string; text?: string; base64?: string } | null;
  notes: string[];
  failure: string;
  checks: {
    summary: string;
    findings: Finding[];
    outside: { severity: string; message: string; where: string }[];
    unchecked: { verdict: string; reason: string; passes: string[] }[];
  };
  functions: Func[];
}

interface Finding {
  severity: string;
  position: Place;
  where: string;
  instruction: { id: number; text: string } | null;
  message: string;
  note: string;
  broken_rule: { rule: string; source: string; path: string[]; cure: string } | null;
  witness: {
    example: string | null;
    wave_size: number;
    masks: { label: string; mask: string; lanes: string; faulty: boolean }[];
  } | null;
}

interface Func {
  index: number;
  name: string;
  cpu: string;
  waveSize: number | null;
  passCount: number;
  chart: { pass: number; label: string; vectors: number; copies: number }[];
  answer: string;
  /** The first decision that leads this mode to do something else than the other. */
  parting: { pass: number; step: number; sentence: string; source: CodeLine | null } | null;
  passes: Pass[];
}

interface Pass {
  index: number;
  label: string;
  title: string;
  kind: string;
  summary: string;
  /** Whether before and after were paired by their text. */
  inferred: boolean;
  notes: string[];
  verdict: string;
  reason: string;
  frame: number;
  stepCount: number;
  beside: Beside | null;
  steps: Step[];
}

interface Step {
  number: number;
  sentence: string;
  by: string;
  looksAt: number[];
  source: CodeLine | null;
  frame: number;
  beside: Beside | null;
}

/** The same moment of the other mode, and the frame that has both. */
interface Beside {
  frame: number;
  place: Place;
  /** The side of the mode that this belongs to. */
  own: number;
}

interface Region { kind: string; mask: string; parent: number | null }

interface Gauge { bank: string; name: string; peak: number; limit: number | null; rows: number[] }

/** A function at one moment, by rows. */
interface PackedState {
  /** A letter a row: label, instruction, bundled instruction, assembly of one, text. */
  kinds: string;
  /** For each row of an instruction. */
  ids: Differences;
  analyses?: {
    halfDone: string;
    exec: { regions: Region[]; rows: Differences; remarks: [number, string][] };
    intervals: {
      registers: Differences;
      assigned: number[];
      /** Three each: a position in `files`, the first dword there, and how many; or -1. */
      places: number[];
      /** A letter each: captured, recomputed or inferred. */
      sources: string;
      /** Pairs of ends in half rows: 2n is the top of row n, and 2n + 1 its middle. */
      segments: Differences[];
      defs: Differences[];
      uses: Differences[];
      parts: [string, Differences][][];
    };
    /** The `rows` of each are differences. */
    pressure: { banks: Gauge[]; virtualOnly: boolean; splitUnknown: boolean; uncounted: number };
    /** Row less the last node's, role, register, lane or -1, sources, crossing. */
    chains: [number, number, number, number, number[], number][][];
    /** The `rows` of each counter are differences. */
    waits: Waits;
  };
}

/** Name, bank, whether its registers have their places yet, and its dwords. */
type MapFile = [string, string, boolean, BySide<number>];

/** Two states on shared lines. */
interface PackedFrame {
  /** A letter a line: `=` same, `#` renumbered, `r` renamed, `~` changed, `+`, `-`, `<` and `>`
   * moved. */
  changes: string;
  /** Positions in `texts`, for each line that has that side; `=` has only `after`. */
  before: Differences;
  after: Differences;
  states: BySide<number>;
  contrast?: {
    summary: string;
    /** For each later row its earlier one, or -1. */
    twins: Differences;
    /** Lines, half open. */
    folds: [number, number][];
    /** Row, kind, dwords, loop depth, and the function of LLVM that inserted it. */
    inserted: BySide<[number, string, number, number, string][]>;
    /** Later rows. */
    maskChanges: number[];
    lanes: {
      /** For each lane its interval, or -1. */
      intervals: BySide<Differences>;
      changed: string;
      /** A lane whose register is gone, and its place on the later map. */
      gone: [number, number, number, number][];
      files: MapFile[];
    };
    samePressureScope: boolean;
    /** The links of chains that one side alone has: the rows where they end, and their lengths. */
    ownLinks: BySide<[Differences, number[]]>;
  };
}

// What frame.js makes of that.

interface Line {
  /** In the frame. A stacked line is shown twice, and a fold stands at its first line. */
  index: number;
  change: string;
  /** As in `PackedState.kinds`, or `f` for a fold. */
  kind: string;
  /** These are null for a side that lacks the line. */
  ids: (number | null)[];
  texts: (number | null)[];
  rows: (number | null)[];
  /** Its rows, or those of the next lines that have one. */
  near: number[];
  folded: number;
}

interface Interval {
  reg: number;
  assigned: number;
  place: number[];
  source: string;
  segments: number[];
  defs: number[];
  uses: number[];
  parts: { name: string; segments: number[] }[];
}

interface Lane { intervals: (Interval | undefined)[]; changed: boolean; gonePlace?: number[] }

interface ChainNode {
  row: number;
  role: string;
  reg: number;
  lane: number;
  sources: number[];
  crossing: string;
}

interface Wait {
  row: number;
  label: string;
  story: string;
  isStrong: boolean;
  /** What it waits for, the first use of that or -1, its track, and whether it is the reason. */
  arcs: [number, number, number, boolean][];
}

/** Hazards have the track after the last counter. */
interface Waits { counters: { name: string; rows: number[] }[]; list: Wait[] }

interface Views {
  halfDone: string;
  regions: Region[];
  regionOfRow: number[];
  remarks: Map<number, string>;
  intervals: Interval[];
  pressure: Gauge[];
  pressureNote: string;
  chains: ChainNode[][];
  waits: Waits;
}

interface InsertedCopy { kind: string; dwords: number; depth: number; by: string }

interface Contrast {
  /** By side, as are `twins`, `inserted` and `ownLinks`. */
  views: Views[];
  /** Whether the sides are one state. */
  unchanged: boolean;
  summary: string;
  twins: number[][];
  folds: [number, number][];
  inserted: Map<number, InsertedCopy>[];
  maskChanges: Set<number>;
  lanes: Lane[];
  files: MapFile[];
  samePressureScope: boolean;
  /** `from to` */
  ownLinks: Set<string>[];
}

interface Frame { lines: Line[]; contrast: Contrast | null }

/** What is selected. `line` counts in the frame, and is for a line with no instruction. */
interface Chosen { instr?: number | null; line?: number | null; reg?: number | null }

/** A place that the page holds. */
interface Moment { place: Place; run: Run; func: Func; pass: Pass; step: Step | null }

/** One moment with a selection: what the listing draws. */
interface Scene extends Moment {
  /** The other mode, where it is on show. */
  other: Moment | null;
  /** The side that the selection is of. */
  own: number;
  frame: Frame;
  instr: number | null;
  reg: number | null;
  /** The selected line of the frame, or -1. */
  picked: number;
  columns: string[];
  /** The first lines of the folds that are open. */
  opened: Set<number>;
  /** These follow from the rest, in layout.js. `lineOf` gives a side's row its place in `lines`. */
  lines: Line[];
  lineOf: number[][];
  stacked: boolean;
  widths: Record<string, number>;
}

/** Positions in `Scene.lines`, half open. */
interface Span { first: number; end: number }

interface Column {
  name: string;
  title: string;
  /** Below the title. */
  legend: Node | string;
  body: Node;
}

type Child = Node | string | null | false;

declare class DecompressionStream {
  constructor(format: string);
  readonly readable: ReadableStream;
  readonly writable: WritableStream;
}

interface ReviewRow {
  name: string;
  input: string;
  verdict: string;
  partsAt: string;
  isFaulty: boolean;
  diff: string;
  /** The text, how much worse B is, from which pass, and whether that counts as a gain. */
  cells: [string, number, string, boolean][];
}

interface Comparison {
  title: string;
  summary: string;
  a: string;
  b: string;
  /** The kind, title, input and details. */
  headlines: [number, string, string, string][];
  columns: [string, string][];
  rows: ReviewRow[];
  totals: (string | number)[][];
  uncompared: string[][];
}
