"""Models whose weights the tests cannot count on downloading, with random weights, against transformers."""

import json

import numpy as np
import pytest
import torch
import transformers
from conftest import PHOTOS
from PIL import Image

import vpl
from vpl import specs
from vpl.runtime.cache import ResultCache
from vpl.runtime.export import detr
from vpl.runtime.models import hub
from vpl.runtime.models.device import CPU, Device
from vpl.runtime.pictures import Album, render_padded
from vpl.runtime.scheduler import Scheduler

FP32 = Device("cpu", "fp32", batch=1, workers=1, threads=CPU.threads)
COFFEE = PHOTOS / "coffee.jpg"

pytestmark = pytest.mark.architectures


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def session(role, folder, device=FP32):
    return vpl.Session(device=device, cache=False, settings=vpl.Settings(models={role: str(folder)}))


def on_picture(work):
    [result] = Scheduler().stream([lambda: work(Album(ResultCache(None)).open(COFFEE))], 1)
    return result


def clip_tokenizer():
    letters = [*"abcdefghijklmnopqrstuvwxyz"]
    tokens = ["!", *letters, *(f"{letter}</w>" for letter in letters), "<|startoftext|>", "<|endoftext|>"]
    vocabulary = {token: index for index, token in enumerate(tokens)}
    return transformers.CLIPTokenizer(vocab=vocabulary, merges=[], pad_token="!", model_max_length=16)


def test_owlv2_at_its_real_size(tmp_path):
    config = transformers.Owlv2Config(vision_config={"image_size": 960, "patch_size": 16})
    model, processor = transformers.Owlv2ForObjectDetection(config).eval(), transformers.Owlv2ImageProcessorPil()
    for layer in [*model.class_head.modules(), *model.box_head.modules()]:
        if isinstance(layer, torch.nn.Linear):
            torch.nn.init.normal_(layer.weight, std=0.02)
    for part in (model, processor, clip_tokenizer()):
        part.save_pretrained(tmp_path)
    image = Image.open(COFFEE)
    pixels = processor(images=image, return_tensors="pt").pixel_values
    outputs = model(
        pixel_values=pixels, **clip_tokenizer()(["a photo of a cup"], padding="max_length", return_tensors="pt")
    )
    [original] = processor.post_process_object_detection(outputs, threshold=0, target_sizes=[image.size[::-1]])

    square = on_picture(lambda picture: render_padded(picture, 960, (0, 0, 0))) / 255
    theirs = pixels[0].permute(1, 2, 0).numpy() * processor.image_std + processor.image_mean
    assert np.abs(square - theirs).mean() < 0.002

    locator = session("locate", tmp_path).models.locator
    for _, logit, x, y, width, height in on_picture(lambda picture: locator.guess(picture, "cup"))[:20]:
        box = torch.tensor([x - width / 2, y - height / 2, x + width / 2, y + height / 2]) * torch.tensor(
            image.size * 2
        )
        gaps = (original["boxes"] - box).abs().amax(1)
        assert gaps.min() < 1
        assert logit == pytest.approx(float(outputs.logits[0, gaps.argmin(), 0]), abs=0.05)
        assert logit > outputs.logits.quantile(0.98)


def test_depth_anything_at_its_real_size(tmp_path):
    model = transformers.DepthAnythingForDepthEstimation(
        transformers.DepthAnythingConfig(initializer_range=0.04)
    ).eval()
    model.head.conv3.weight.abs_()
    size = {"height": 518, "width": 518}
    processor = transformers.DPTImageProcessorPil(size=size, keep_aspect_ratio=True, ensure_multiple_of=14)
    for part in (model, processor):
        part.save_pretrained(tmp_path)
    nearness = model(**processor(images=Image.open(COFFEE), return_tensors="pt")).predicted_depth[0].numpy()

    ranger = session("depth", tmp_path, CPU).models.ranger
    assert nearness.std() > 0.05 * nearness.max() > 0
    np.testing.assert_allclose(on_picture(ranger.depths), 1 - nearness / nearness.max(), atol=0.01)
    for shape in ((300, 500), (3000, 4000), (700, 400)):
        theirs = processor(images=Image.new("RGB", shape), return_tensors="pt").pixel_values.shape
        assert ranger.input_size(*shape) == (theirs[3], theirs[2])


def test_a_fine_tuned_detector_serves_its_own_labels(tmp_path):
    model = detr.load(hub.download(specs.lineups().default["detect"]))
    kept, head = [model.config.label2id["cup"], model.config.label2id["spoon"], -1], model.class_labels_classifier
    head.weight, head.bias = (torch.nn.Parameter(part[kept]) for part in (head.weight, head.bias))
    model.config.id2label, model.config.label2id = {0: "Demitasse", 1: "stirrer"}, {"Demitasse": 0, "stirrer": 1}
    for part in (model, transformers.DetrImageProcessorPil()):
        part.save_pretrained(tmp_path)
    result = session("detect", tmp_path).run_one(vpl.compile('return image.the("demitasses")'), COFFEE)
    assert (result.answer.label, result.models) == ("Demitasse", {"detect": str(tmp_path)})
    assert result.answer.left < 290 < result.answer.right


def test_a_model_of_another_architecture_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "clip"}))
    with pytest.raises(vpl.SetupError, match="its architecture is clip, and this role needs siglip"):
        session("match", tmp_path).run(vpl.compile('return image.choose(["a", "b"])'), COFFEE)


def test_a_small_inpainting_pipeline_repaints_only_the_region(tmp_path):
    diffusers = pytest.importorskip("diffusers")
    blocks = {"block_out_channels": (32, 32), "layers_per_block": 1}
    text = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    diffusers.StableDiffusionInpaintPipeline(
        vae=diffusers.AutoencoderKL(
            down_block_types=["DownEncoderBlock2D"] * 2, up_block_types=["UpDecoderBlock2D"] * 2, **blocks
        ),
        unet=diffusers.UNet2DConditionModel(
            sample_size=16,
            in_channels=9,
            cross_attention_dim=32,
            down_block_types=("DownBlock2D", "CrossAttnDownBlock2D"),
            up_block_types=("CrossAttnUpBlock2D", "UpBlock2D"),
            **blocks,
        ),
        text_encoder=transformers.CLIPTextModel(transformers.CLIPTextConfig(**text)),
        tokenizer=clip_tokenizer(),
        scheduler=diffusers.DDIMScheduler(steps_offset=1, clip_sample=False),
        safety_checker=None,
        feature_extractor=None,
        requires_safety_checker=False,
    ).save_pretrained(tmp_path)
    program = vpl.compile('return image.replace(image.crop(100, 50, 300, 200), "a hat")')
    first, second = (
        np.asarray(result.answer.pixels) for result in session("inpaint", tmp_path).run(program, [COFFEE] * 2)
    )
    changed = (first != np.asarray(Image.open(COFFEE))).any(-1)
    assert changed.sum() == changed[50:200, 100:300].sum() > 0.99 * 150 * 200
    assert (first == second).all()
