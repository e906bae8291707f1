// The values that cross between Rust and JavaScript. The Rust types of the same names explain them.

export type Grid = { width: number; height: number; tiles: number[] };
export type Reach = { solvable: boolean; goals: string[] };

export type Task = { board: Grid; goal: Grid; fast: boolean; seconds?: number; states?: number };
export type Progress = { lowerBound: number; nodes: number };
export type Solved = Progress & { moves: string; optimal: boolean };

export type Maze = { width: number; walls: boolean[]; start: number; exit: number };
export type Space = { puzzle: { board: Grid; goal: Grid } } | { maze: Maze };
export type Algorithm = "dls" | "iddfs" | "astar" | "ida";
export type Lesson = {
  space: Space;
  algorithm: Algorithm;
  heuristic: string;
  limit: number;
  table: boolean;
  maxSteps: number;
};

export type Event = "opened" | "expanded" | "cut-off" | "duplicate" | "goal";
export type Node = { state: number[]; parent?: number; g: number; h: number };
export type Step = { node: number; event: Event };
export type Pass = { bound?: number; firstStep: number; generated: number; expanded: number };
export type Recording = { passes: Pass[]; nodes: Node[]; steps: Step[]; truncated: boolean };
export type Run = {
  recording: Recording;
  ending: "solved" | "exhausted" | "depth-limit" | "node-limit";
  length?: number;
  optimal: boolean;
};
