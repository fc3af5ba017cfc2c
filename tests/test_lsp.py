"""`vpl lsp` in a process of its own, driven by pygls's client."""

import asyncio
import sys

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

from vpl.lsp import analysis

URI = "file:///a.vpl"
DOCUMENT = lsp.TextDocumentIdentifier(URI)
TEXT = 'cat = image.the("\U0001f408").side("left")\r\nreturn  [cat.ask("\U0001f408"), cat.captoin()]\r\n'


async def converse():
    client, published = LanguageClient("test", "1"), asyncio.Queue()
    client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda params: published.put_nowait(params.diagnostics))
    await client.start_io(sys.executable, "-m", "vpl", "lsp", "--stdio")
    await client.initialize_async(lsp.InitializeParams(capabilities=lsp.ClientCapabilities()))
    client.initialized(lsp.InitializedParams())
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(URI, "vpl", 1, TEXT)))

    [found] = await published.get()
    assert (found.code, found.range) == ("unknown-method", lsp.Range(lsp.Position(1, 28), lsp.Position(1, 35)))

    def at(line, column):
        return {"text_document": DOCUMENT, "position": lsp.Position(line, column)}

    assert "cat: Region" in (await client.text_document_hover_async(lsp.HoverParams(**at(1, 10)))).contents.value
    assert "in lower case" in (await client.text_document_hover_async(lsp.HoverParams(**at(1, 14)))).contents.value
    offered = await client.text_document_completion_async(lsp.CompletionParams(**at(1, 28)))
    assert {"caption", "area", "blur"} <= {item.label for item in offered}
    helped = await client.text_document_signature_help_async(lsp.SignatureHelpParams(**at(0, 27)))
    assert helped.signatures[0].label.startswith("side(")

    request = lsp.CodeActionParams(DOCUMENT, found.range, lsp.CodeActionContext([found]))
    quick, _ = await client.text_document_code_action_async(request)
    [edit] = quick.edit.changes[URI]
    change = lsp.TextDocumentContentChangePartial(edit.range, edit.new_text)
    client.text_document_did_change(
        lsp.DidChangeTextDocumentParams(lsp.VersionedTextDocumentIdentifier(2, URI), [change])
    )
    assert not await published.get()

    [edit] = await client.text_document_formatting_async(
        lsp.DocumentFormattingParams(DOCUMENT, lsp.FormattingOptions(4, True))
    )
    assert edit.new_text.endswith('\nreturn [cat.ask("\U0001f408"), cat.caption()]\n')
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()


def test_a_whole_conversation():
    asyncio.run(asyncio.wait_for(converse(), 60))


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ('return len([p for p in image.find("a") if p.|', "looks", "lower"),
        ('if image.ask("a").low|', "lower", "looks"),
        ('for car in image.find("car"):\n    if c|\nreturn 1', "car", "looks"),
        ('return image.count("a", |', "left_of=", "looks"),
        ('return image.count("ca|', "cat", "image"),
        ('return image.side("|")', "above", "cat"),
    ],
)
def test_half_written_programs_are_completed(text, wanted, unwanted):
    labels = [one.label for one in analysis.suggest(text.replace("|", ""), text.index("|"))]
    assert wanted in labels
    assert unwanted not in labels


def test_every_place_in_a_program_can_be_asked_about():
    text = 'param n = 1\nfor a in image.find("b", on=image):  # (\n    return f"{a.x:.1f}" + str({"k": [n][0]}["k"])\nreturn ""'
    hovers = [analysis.hover(text, offset) for offset in range(len(text) + 1)]
    assert {text[slice(*found[1])] for found in hovers if found} >= {"n", "a", "find", "image", "x", "str"}
    assert sum(bool(analysis.suggest(text[:offset], offset)) for offset in range(len(text) + 1)) > 50


def test_completion_on_a_new_line_offers_the_names_of_the_line_above():
    text = 'cat = image.the("cat")\nsize = cat.width\n'
    assert {"cat", "size"} <= {one.label for one in analysis.suggest(text, len(text))}
