const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("vpl").get("command"), args: ["lsp"] };
  client = new LanguageClient("vpl", server, { documentSelector: [{ language: "vpl" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
