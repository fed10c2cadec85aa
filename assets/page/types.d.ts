// The data of a page, as core/export/page_*.cpp write it. It is private to the page: each export
// carries the script that reads it.

/** Each entry is the difference from the one before it. */
type Differences = number[];

interface Page {
  title: string;
  writer: string;
  /** Whether the stops were generated, as against written by a person. */
  generated: boolean;
  /** Whether it was exported for one function or pass. */
  narrowed: boolean;
  runs: Run[];
  stops: Stop[];
  frames: PackedFrame[];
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
  /** For a fix: where LLVM behaved so. */
  release: string | null;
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
  witness: {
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
  /** The first step at which the modes of a fix decide differently. */
  parting: number | null;
  steps: Step[];
}

interface Step { number: number; sentence: string; by: string; looksAt: number[]; frame: number }

interface Region { kind: string; mask: string; parent: number | null }

/** A row is a line that has an "after" side. */
interface PackedFrame {
  /** A letter a line: `=` same, `#` renumbered, `~` changed, `+`, `-`, `<` and `>` moved. */
  changes: string;
  /** A letter a line: label, instruction, bundled instruction, assembly of one, text. */
  kinds: string;
  /** For each line of an instruction. */
  ids: Differences;
  /** Positions in `texts`, for each line that has that side; `=` has only `after`. */
  before: Differences;
  after: Differences;
  halfDone?: string;
  analyses?: {
    exec: { regions: Region[]; rows: Differences; remarks: [number, string][] };
    /** Line, kind, dwords, loop depth, and the function of LLVM that inserted it. */
    inserted: [number, string, number, number, string][];
    intervals: {
      registers: Differences;
      assigned: number[];
      /** A letter each: captured, recomputed or inferred. */
      sources: string;
      /** Pairs of ends in half lines: 2n is the top of line n, and 2n + 1 its middle. */
      segments: Differences[];
      defs: Differences[];
      uses: Differences[];
      parts: [string, Differences][][];
      touched: Differences;
    };
    pressure: {
      banks: { bank: string; name: string; peak: number; limit: number | null; rows: Differences }[];
      virtualOnly: boolean;
      splitUnknown: boolean;
      uncounted: number;
    };
    /** Line less the last node's, role, register, lane or -1, sources, crossing. */
    chains: [number, number, number, number, number[], number][][];
  };
}

// What frame.js makes of that.

interface Line {
  change: string;
  kind: string;
  id: number | null;
  before: number | null;
  after: number | null;
  /** Its row, or that of the next line that has one. */
  row: number;
}

interface Interval {
  reg: number;
  assigned: number;
  source: string;
  segments: number[];
  defs: number[];
  uses: number[];
  parts: { name: string; segments: number[] }[];
  touched: boolean;
}

interface ChainNode {
  line: number;
  role: string;
  reg: number;
  lane: number;
  sources: number[];
  crossing: string;
}

interface Analyses {
  regions: Region[];
  regionOfRow: number[];
  remarks: Map<number, string>;
  inserted: Map<number, { kind: string; dwords: number; depth: number; by: string }>;
  intervals: Interval[];
  pressure: { bank: string; name: string; peak: number; limit: number | null; rows: number[] }[];
  pressureNote: string;
  chains: ChainNode[][];
}

interface Frame { lines: Line[]; analyses: Analyses | null; halfDone: string }

/** One moment with a selection: what the listing draws. */
interface Scene {
  place: Place;
  run: Run;
  func: Func;
  pass: Pass;
  step: Step | null;
  frame: Frame;
  instr: number | null;
  reg: number | null;
  /** The selected line, or -1. */
  line: number;
  columns: string[];
}

/** Lines, half open. */
interface Span { first: number; end: number }

interface Column {
  name: string;
  title: string;
  /** Below the title. */
  legend: Node | string;
  body: Node;
  /** In pixels; 0 takes a share of what is left. */
  width: number;
}

type Child = Node | string | null | false;

declare class DecompressionStream {
  constructor(format: string);
  readonly readable: ReadableStream;
  readonly writable: WritableStream;
}
