// Short names for the server's types, which `make lint-browser` generates from its Python classes.
// A span is a first and a last EDU, and offsets count code points.

type Taken = import("generated/taken").components["schemas"];
type Sent = import("generated/sent").components["schemas"];
type Stored = import("generated/stored").components["schemas"];

type Ask = keyof Taken["Requests"];
type Fields<Name extends Ask> = Omit<Taken["Requests"][Name], "ask" | "owner">;
type Answer<Name extends Ask> = Sent["Answers"][Name];

type Edit = NonNullable<Fields<"Change">["edit"]>;
type Wanted = Taken["Wanted"];

type Added = Sent["Added"];
type RelationType = Sent["RelationType"];
type Revision = Sent["Revision"];
type Saved = Sent["Saved"];
type Setup = Answer<"Setup">;
type Suggestions = Sent["Suggestions"];

/** A file may leave these fields out, but the server always writes them. */
type Having<Part, Names extends keyof Part> = Part & { [Name in Names]-?: NonNullable<Part[Name]> };

type Edge = Stored["SecondaryEdge"];
type Edu = Having<Stored["Edu"], "text">;
type Signal = Having<Stored["Signal"], "anchors">;
type Span = Edge["source"];
type Role = Stored["Node"]["role"];
type Level = NonNullable<Stored["Document"]["decided"]>[number][2];
