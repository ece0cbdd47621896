"""One part of a trained network, as ONNX."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from jufa.errors import ModelError
from jufa.extras import needing_extra
from jufa.state import damaged


class Graph:
    def __init__(self, content: NDArray[np.uint8]) -> None:
        with needing_extra("onnx", "a transformer model"):
            import onnxruntime

        self.content = content
        options = onnxruntime.SessionOptions()
        # Work is spread over sentences, by `workers`. With no thread pool, forking is safe too.
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                content.tobytes(), options, ["CPUExecutionProvider"]
            )
        except Exception:  # ONNX Runtime's errors share no narrower base
            raise damaged("ONNX Runtime cannot open its network") from None
        self._inputs = [argument.name for argument in self._session.get_inputs()]

    def width(self, output: int) -> Any:
        """The last size of an output."""
        return self._session.get_outputs()[output].shape[-1]

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[np.float32]]:
        """Run on one example: the arrays in and out have no batch axis."""
        try:
            batch = {name: array[None] for name, array in zip(self._inputs, inputs, strict=True)}
            outputs = [output[0] for output in self._session.run(None, batch)]
        except MemoryError:
            raise
        except Exception as error:
            reason = " ".join(str(error).split())[-100:]
            raise ModelError(f"the network failed ({reason}); copy or train it again") from error
        return outputs
