{"items": [{"kind": "fn", "name": "main"}]}
