"""Words, tags and trees from one pretrained encoder. PyTorch trains it; ONNX Runtime runs it."""

ALGORITHMS = {"transformer": "jufa.neural.transformer:Transformer"}
