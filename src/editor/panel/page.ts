import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

/** The page may run its own script and load its own style and font, and nothing else. */
export function pageHtml(webview: vscode.Webview, dist: vscode.Uri, state: string): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Turnmeter report</title>
    <link rel="stylesheet" href="${address('webview.css')}">
  </head>
  <body>
    <div id="report" data-state="${encodeURIComponent(state)}"></div>
    <script nonce="${nonce}" src="${address('webview.js')}"></script>
  </body>
</html>`;
}
