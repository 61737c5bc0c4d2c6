// The types that only the browser has. Those of the server are in schemas.d.ts.

interface TreeNode extends Omit<Stored["Node"], "parent" | "confidence"> {
  span: Span;
  parent: TreeNode | null;
  children: TreeNode[];
  depth: number;
  confidence?: number;
  level?: Level;
}

/** The browser's own store knows less of a text than a folder does. */
type Listed = Pick<Sent["Listed"], "key" | "decided"> & Partial<Sent["Listed"]>;

interface Store {
  list(): Promise<Listed[]>;
  /** An open text is found by what is `stored` of it, and may have another key by now. */
  load(key: string, stored?: string): Promise<Sent["Loaded"]>;
  /** It fails if the saved version is not `version`, unless to `overwrite`. */
  save(key: string, stored: string, version: string, overwrite: boolean): Promise<Saved>;
  add(documents: [name: string, stored: string][]): Promise<string[]>;
  /** In a folder, only the files of the annotators that `added` names. */
  remove(key: string, added?: Added): Promise<unknown>;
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
