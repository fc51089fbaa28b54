{"items": [{"kind": "unsupported"}]}
