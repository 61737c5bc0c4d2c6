"""What the editor's page may ask of the server."""

from rhetorica.server.editor.requests.adjudication import Annotators, Disagreements
from rhetorica.server.editor.requests.changes import Change, Suggest
from rhetorica.server.editor.requests.files import Export, Upload
from rhetorica.server.editor.requests.folder import Add, List, Load, ReadAs, Remove, Save
from rhetorica.server.editor.requests.settings import Configure, Prepare
from rhetorica.server.editor.requests.setup import Loads, Setup

AnyRequest = (
    Setup
    | Loads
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
