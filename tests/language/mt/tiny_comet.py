"""Build a COMET-QE checkpoint with random weights. Run with COMET's own Python: tiny_comet.py TOKENIZER FOLDER."""

import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    import pytorch_lightning
    import torch
    from comet.models import ReferencelessRegression
    from transformers import XLMRobertaConfig

    tokenizer, folder = map(Path, sys.argv[1:])
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    XLMRobertaConfig(vocab_size=250_002, max_position_embeddings=514, **sizes).save_pretrained(folder / "encoder")
    shutil.copy(tokenizer, folder / "encoder")
    torch.manual_seed(0)
    model = ReferencelessRegression(
        pretrained_model=str(folder / "encoder"), hidden_sizes=[8], load_pretrained_weights=False
    )
    (folder / "checkpoints").mkdir()
    (folder / "hparams.yaml").write_text("class_identifier: referenceless_regression_metric\n")
    checkpoint = {
        "state_dict": model.state_dict(),
        "hyper_parameters": {name: value for name, value in model.hparams.items() if name != "class_identifier"},
        "pytorch-lightning_version": pytorch_lightning.__version__,
    }
    torch.save(checkpoint, folder / "checkpoints" / "model.ckpt")
    samples = [{"src": "Rest at home.", "mt": "在家休息。"}, {"src": "Rest.", "mt": "喝水。"}]
    print(model.predict(samples, gpus=0, progress_bar=False, num_workers=0).scores)
