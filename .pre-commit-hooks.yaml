- id: vpl-lint
  name: vpl lint
  entry: vpl lint
  language: system
  files: \.vpl$
- id: vpl-fmt
  name: vpl fmt
  entry: vpl fmt
  language: system
  files: \.vpl$
