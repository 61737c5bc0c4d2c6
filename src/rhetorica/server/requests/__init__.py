"""What the editor's page may ask of the server."""

from rhetorica.server.editor import Setup
from rhetorica.server.requests.adjudication import Annotators, Disagreements
from rhetorica.server.requests.changes import Change, Suggest
from rhetorica.server.requests.exports import Export
from rhetorica.server.requests.folder import Add, List, Load, ReadAs, Remove, Save
from rhetorica.server.requests.settings import Configure, Prepare
from rhetorica.server.requests.uploads import Upload

AnyRequest = (
    Setup
    | Upload
    | Change
    | Suggest
    | Prepare
    | Configure
    | Export
    | List
    | Load
    | Save
    | Add
    | Remove
    | ReadAs
    | Annotators
    | Disagreements
)
