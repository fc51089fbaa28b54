{"items": [{"kind": "call", "name": "bug"}, 1]}
