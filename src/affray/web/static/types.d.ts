// The shapes of what the server sends. Only the type checker reads this file.

/** JSON whose shape depends on a game or on what a user wrote. */
// biome-ignore lint/suspicious/noExplicitAny: no type can say more of it
type Json = any;
type Tables = Record<string, Json>;
type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, unknown>;

interface Problem {
  cause: string;
  fix?: string;
  advice?: string;
  place?: string;
  status?: number;
}

interface Me {
  role: "host" | "gm" | "player" | "spectator";
  fight: number | null;
  seat: string;
}

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

// The table

interface Fighter {
  id: string;
  name: string;
  side: string;
  health: number | null;
  max_health: number | null;
  standing: boolean;
  down: boolean;
  position: number;
  at: string | null;
  cells: number;
  pools: Record<string, [number, number]>;
  effects: string[];
  notes: string[];
}

interface MapView {
  rows: string[];
  cell: number;
}

interface Line {
  kind: string;
  text: string;
  undone: boolean;
  heading?: boolean;
  hidden?: boolean;
  by_hand?: boolean;
  actor?: string | null;
  target?: string | null;
  amount?: number | null;
  data?: Tables;
  rolls?: { label: string; roller: string; faces: number[]; result: number; typed: boolean }[];
  card?: { actor?: string; label?: string; target?: string | null } | null;
  number?: number;
  post?: string | null;
}

interface MenuItem {
  action: Record<string, number>;
  label: string;
  help: string;
  cost: Record<string, number>;
  why_not: string;
  settings: { fills: string; label: string; choices: [number, string][] }[];
  command: string | null;
  is_a_move: boolean;
}

interface Candidate {
  name: string;
  command: string;
  why_not: string;
}

interface Destination {
  cell: string;
  length: number;
  command: string;
  path: string[];
}

interface Aiming {
  cost: Record<string, number>;
  why_not: string;
  command: string | null;
  targets: Candidate[];
  cells: Destination[];
  has_area: boolean;
  reach: string[];
  length: number | null;
}

interface AwaitedRoll {
  id: string;
  roll: string;
  action: { actor: string; label: string; target: string | null } | null;
  dice: string[];
  is_yours: boolean;
  can_cancel: boolean;
}

interface Board {
  version: string;
  round: number;
  over: boolean;
  winner: string | null;
  chooser: string | null;
  waiting_for: string | null;
  question: string | null;
  coming: string[];
  timeline: { name: string; steps: number | null; casting: string | null }[] | null;
  fighters: Fighter[];
  sides: string[];
  map: MapView | null;
  stage: string | null;
  next_stage: string | null;
  menu: MenuItem[];
  options: { command: string; label: string; target: string | null }[];
  rests: string[];
  screened: Record<string, string[] | undefined>;
  yours: string[];
  your_choice: boolean;
  is_a_players: boolean;
  has_hints: boolean;
  real_dice: boolean;
  roll: AwaitedRoll | null;
  hash: string;
  seed: number | null;
  secret: string | null;
}

interface Change extends Board {
  keep: number;
  lines: Line[];
}

interface Chance {
  whom: string;
  hurts: number | null;
  damage: number;
}

// The battlefield

interface Token {
  id: string;
  name: string;
  colour: string;
  position: number;
  at: string | null;
  cells: number;
  side: number;
  /** The share of their health that is left; null if it is not shown. */
  health: number | null;
  effects: string[];
  /** Its classes, such as `due`, `down` and `selected`. */
  states: string[];
  /** A few letters to show over it, such as a chance to hit. */
  badge: string;
}

/** What is under the pointer or the keyboard's cursor. */
interface Spot {
  name: string | null;
  cell: string | null;
  position: number;
}

interface Marks {
  reach: string[];
  path: string[];
  area: string[];
  /** On the line, a stretch to shade round a fighter. */
  band: { name: string; length: number } | null;
}

// Setting up

interface Field {
  name: string;
  help: string;
  kind: string;
  default: string;
  required?: boolean;
  mark?: string | null;
  options?: (string | boolean)[];
  fields?: Field[];
}

interface Form {
  has_monsters: boolean;
  title: string;
  rests: string[];
  sheet: Field[];
  settings: Field[];
  map: Field[];
  commands: { usage: string; help: string }[];
}

type Path = (string | number)[];

interface Mistake extends Problem {
  line: number | null;
  path: Path;
}

interface Layout {
  map: MapView | null;
  tokens: {
    name: string;
    side: string;
    at: string | null;
    cells: number;
    stats: Record<string, number>;
  }[];
}

interface Examined {
  text: string;
  encounter: Tables | null;
  form: Form | null;
  mistakes: Mistake[];
  sides: string[];
  warnings: string[];
  fights: Layout[];
}

// The lab

type Block =
  { text: string } | { heading: string[] | null; rows: (string | number)[][]; align: string };

interface Answer {
  data: Json;
  sections: Block[][];
  csv: string;
  chart: Tables | null;
  changes: Tables;
}

interface JobStatus {
  state: "waiting" | "running" | "done" | "cancelled" | "failed";
  doing?: string;
  share?: number | null;
  result?: Answer | null;
  error?: Problem;
}

interface Variables {
  numbers: Record<string, number>;
  options: string[];
  sides: string[];
  groups: string[];
}

interface Window {
  vegaEmbed(node: Element, spec: Tables, options: Tables): Promise<{ view: Json }>;
}
