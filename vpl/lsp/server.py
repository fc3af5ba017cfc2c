"""The Language Server Protocol, on pygls, over the compiler and `analysis`."""

import re
from importlib.metadata import version

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from vpl import specs
from vpl.compiler.fixes import fix
from vpl.compiler.formatting import format_program
from vpl.diagnostics import Diagnostic, Edit, Source, Span
from vpl.errors import VplError
from vpl.linting import Linter
from vpl.lsp import analysis

server = LanguageServer("vpl", version("vpl"))


class _Document:
    """Converts between vpl's offsets and the client's positions, whose columns may count UTF-16 units."""

    def __init__(self, uri: str) -> None:
        held = server.workspace.get_text_document(uri)
        self.uri, self.source, self._codec = uri, Source(held.source), held.position_codec
        self._lines = [f"{line}\n" for line in self.source.text.split("\n")]
        self._has_mark = held.source.startswith("\ufeff")

    def offset(self, position: lsp.Position) -> int:
        line = min(position.line, len(self._lines) - 1)
        column = self._codec.position_from_client_units(self._lines, lsp.Position(line, position.character)).character
        return sum(map(len, self._lines[:line])) + min(column, len(self._lines[line]) - 1)

    def range(self, span: Span) -> lsp.Range:
        def position(offset: int) -> lsp.Position:
            line, column = self.source.position(offset)
            before = "\ufeff" * (self._has_mark and line == 1) + self._lines[line - 1][: column - 1]
            return lsp.Position(line - 1, self._codec.client_num_units(before))

        return lsp.Range(position(span.start), position(span.end))

    def diagnostics(self) -> list[Diagnostic]:
        return Linter().lint(self.source, is_vpl=True)

    def shown(self, found: Diagnostic) -> lsp.Diagnostic:
        severity = lsp.DiagnosticSeverity.Error if found.severity == "error" else lsp.DiagnosticSeverity.Warning
        message = f"{found.message}\n{found.hint}".strip()
        return lsp.Diagnostic(
            range=self.range(found.span), message=message, severity=severity, code=found.code, source="vpl"
        )

    def edits(self, edits: tuple[Edit, ...]) -> list[lsp.TextEdit]:
        return [lsp.TextEdit(self.range(edit.span), edit.text) for edit in edits]

    def replaced(self, text: str) -> list[lsp.TextEdit]:
        return self.edits((Edit(Span(0, len(self.source.text)), text),)) if text != self.source.text else []


def _markdown(text: str) -> lsp.MarkupContent:
    return lsp.MarkupContent(lsp.MarkupKind.Markdown, text)


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def publish(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
    document = _Document(params.text_document.uri)
    shown = list(map(document.shown, document.diagnostics()))
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri=document.uri, diagnostics=shown))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def clear(params: lsp.DidCloseTextDocumentParams) -> None:
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri=params.text_document.uri, diagnostics=[]))


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    document = _Document(params.text_document.uri)
    found = analysis.hover(document.source.text, document.offset(params.position))
    return lsp.Hover(_markdown(found[0]), document.range(found[1])) if found else None


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=[".", '"']))
def complete(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document = _Document(params.text_document.uri)
    return [
        lsp.CompletionItem(
            label=one.label,
            kind=lsp.CompletionItemKind[one.kind.title()],
            detail=one.detail or None,
            documentation=_markdown(one.about) if one.about else None,
        )
        for one in analysis.suggest(document.source.text, document.offset(params.position))
    ]


@server.feature(lsp.TEXT_DOCUMENT_SIGNATURE_HELP, lsp.SignatureHelpOptions(trigger_characters=["(", ","]))
def signature_help(params: lsp.SignatureHelpParams) -> lsp.SignatureHelp | None:
    document = _Document(params.text_document.uri)
    if not (call := analysis.call_at(document.source.text, document.offset(params.position))):
        return None
    operation, signature, writing = call
    parameters = list(re.finditer(r"\**(\w+): [^,)]+", signature.text))
    names = [found[1] for found in parameters]
    shown = lsp.SignatureInformation(
        label=signature.text,
        documentation=_markdown(specs.operations()[operation].long or specs.operations()[operation].short),
        parameters=[lsp.ParameterInformation(label=found[0]) for found in parameters],
    )
    return lsp.SignatureHelp(
        signatures=[shown],
        active_signature=0,
        active_parameter=names.index(writing) if writing in names else max(len(names) - 1, 0),
    )


@server.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix, lsp.CodeActionKind.SourceFixAll]),
)
def actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    document = _Document(params.text_document.uri)
    start, end = document.offset(params.range.start), document.offset(params.range.end)

    def action(
        title: str, kind: lsp.CodeActionKind, edits: list[lsp.TextEdit], mended: list[Diagnostic]
    ) -> lsp.CodeAction:
        change = lsp.WorkspaceEdit(changes={document.uri: edits})
        return lsp.CodeAction(title=title, kind=kind, edit=change, diagnostics=list(map(document.shown, mended)))

    offered = [
        action(f"Fix {found.code}: {found.hint}", lsp.CodeActionKind.QuickFix, document.edits(found.fix), [found])
        for found in document.diagnostics()
        if found.fix and found.span.start <= end and start <= found.span.end
    ]
    if everything := document.replaced(fix(document.source.text)):
        offered.append(action("Apply all safe fixes", lsp.CodeActionKind.SourceFixAll, everything, []))
    only = params.context.only
    return [one for one in offered if not only or (one.kind and one.kind.startswith(tuple(only)))]


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def formatting(params: lsp.DocumentFormattingParams) -> list[lsp.TextEdit] | None:
    document = _Document(params.text_document.uri)
    try:
        return document.replaced(format_program(document.source.text))
    except VplError:
        return None
