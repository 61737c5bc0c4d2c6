// What the server sends. A span is a first and a last EDU, and offsets count code points.

type Span = [first: number, last: number];
type Role = "root" | "nucleus" | "satellite";
type Level = "span" | "parts" | "nuclearity" | "relation";
type Edit = { edit: string; [field: string]: unknown };

interface Edu {
  start: number;
  end: number;
  text: string;
  confidence?: number;
}
interface Edge {
  source: Span;
  target: Span;
  relation: string;
}
interface Signal {
  source: Span;
  type: string;
  subtype: string;
  anchors: [start: number, end: number][];
  secondary_target?: Span | null;
}
interface RelationType {
  name: string;
  multinuclear: boolean;
}

interface StoredNode {
  first: number;
  last: number;
  parent: number | null;
  role: Role;
  relation: string | null;
  confidence?: number;
}
interface StoredDocument {
  text: string;
  edus: Edu[];
  nodes: StoredNode[];
  model?: string;
  paragraph_starts?: number[];
  signals?: Signal[];
  secondary_edges?: Edge[];
  relation_types?: { rst?: string[]; multinuc?: string[] };
  decided?: [first: number, last: number, level: Level][];
}
/** One state of a document. `stored` is passed on unread, so that nothing in it can be lost. */
interface Revision {
  stored: string;
  colours: Record<string, string>;
  rightToLeft: boolean;
  model: string;
  language: string | null;
  suggest: boolean;
  /** Whether the parser has yet to fill in around the pins. */
  awaitsParser: boolean;
  /** Whether merely opening the text has changed its tree or its inventory. */
  isRedrawn: boolean;
}
/** A change of a text's settings. What is left out stays as it is. */
interface Wanted {
  model?: string;
  language?: string;
  inventory?: RelationType[];
  suggest?: boolean;
  /** Whether the model is to cut new EDUs too. */
  afresh?: boolean;
  unpin?: boolean;
}

interface TreeNode extends Omit<StoredNode, "parent"> {
  span: Span;
  parent: TreeNode | null;
  children: TreeNode[];
  depth: number;
  level?: Level;
}

interface Setup {
  /** Whose folder the server has open, if it has one. */
  owner: { annotator: string; folder: string; place: string } | null;
  blind: boolean;
  models: string[];
  /** The entry of `models`, if it is there, that stands for the model of a text's language. */
  byLanguage: string;
  languages: Record<string, string>;
  inventories: Record<string, RelationType[]>;
  /** Whether every text has the relations that the server was started with, and no others. */
  fixedInventory: boolean;
  meanings: Record<string, { definition: string; example?: string }>;
  signalTypes: Record<string, string[]>;
  mostBytes: number;
}
interface Listed {
  key: string;
  decided: number | null;
  problem?: string | null;
  remark?: string | null;
  added?: Added | null;
  /** A file of the folder that could not be read, and no text. */
  isFile?: boolean;
  /** Its file is read as someone has chosen. */
  isChosen?: boolean;
}
/** A text of the folder that lies only in these annotators' files. */
interface Added {
  digest: string | null;
  annotators: string[];
}
interface Suggestions {
  splits: { after: number; probability: number }[];
  relations: { nuclearity: string; relation: string; probability: number }[];
}

/** Its gaps and stretches are offsets, since two annotators' EDUs may differ. */
interface Take extends Edit {
  edus: [start: number, end: number][];
  pins: { gaps: number[]; roles: string; relations: string[] }[];
  edges: Edge[];
  signals: Signal[];
  cleared: [source: Span, target: Span][];
}
interface Version {
  rows: {
    depth: number;
    role: Role | "from" | "to";
    relation: string | null;
    text: string | null;
  }[];
  take: Take;
}
interface Disagreement {
  start: number;
  end: number;
  sides: [Version, Version];
}

interface Saved {
  key: string;
  version: string;
}
interface Store {
  list(): Promise<Listed[]>;
  /** An open text is found by what is `stored` of it, and may have another key by now. */
  load(key: string, stored?: string): Promise<Saved & { stored: string }>;
  /** It fails if the saved version is not `version`, unless to `overwrite`. */
  save(key: string, stored: string, version: string, overwrite: boolean): Promise<Saved>;
  add(documents: [name: string, stored: string][]): Promise<string[]>;
  /** In a folder, only the files of the annotators that `added` names. */
  remove(key: string, added?: Added): Promise<void>;
}

interface Command {
  label: string;
  /** As `keyOf` names a key. The first is the one that is shown. */
  keys: string[];
  /** Whether a held key or a double click does it again. */
  repeats?: boolean;
  /** Whether it pins nodes as they are, which the user must therefore have seen. */
  vouches?: boolean;
  applies?(): unknown;
  run(): unknown;
}
