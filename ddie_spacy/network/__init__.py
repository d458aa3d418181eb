"""The torch modules, and the Thinc models that run them in torch or ONNX Runtime."""
