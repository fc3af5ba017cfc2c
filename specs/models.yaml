# The model behind each role. `megabytes` is the size of the download.
default:
  detect:
    name: facebook/detr-resnet-50
    revision: 1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b
    architecture: detr
    licence: Apache-2.0
    megabytes: 167
    pixels: 730000
    threshold: 0.65
    # The checkpoint also lists "window", "plate" and others that COCO has no boxes for, and would count 0 of each.
    labels:
      [person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant, stop sign,
       parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, backpack, umbrella,
       handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove, skateboard,
       surfboard, tennis racket, bottle, wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich, orange,
       broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, dining table, toilet, tv,
       laptop, mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase,
       scissors, teddy bear, hair drier, toothbrush]
  locate:
    name: google/owlv2-base-patch16-ensemble
    revision: cfd3195ba4ea9592eec887ded089f4c08eff231d
    architecture: owl
    licence: Apache-2.0
    megabytes: 620
    threshold: 0.25
    fallback:
      name: google/owlvit-base-patch32
      revision: cbc355fb364588351c5d51c7f74465e8e7ec6f72
      architecture: owl
      licence: Apache-2.0
      megabytes: 613
      threshold: 0.1
  match:
    name: google/siglip-base-patch16-224
    revision: 7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed
    architecture: siglip
    licence: Apache-2.0
    megabytes: 815
  answer:
    name: Salesforce/blip-vqa-base
    revision: 787b3d35d57e49572baabd22884b3d5a05acf072
    architecture: blip
    licence: BSD-3-Clause
    megabytes: 1540
  depth:
    name: depth-anything/Depth-Anything-V2-Small-hf
    revision: 5426e4f0f36572d16453bbda7a8389317b1bef99
    architecture: depth
    licence: Apache-2.0
    megabytes: 99
  read:
    name: rapidocr
    revision: installed
    architecture: ocr
    licence: Apache-2.0
    megabytes: 0
  segment:
    name: facebook/sam-vit-base
    revision: 70c1a07f894ebb5b307fd9eaaee97b9dfc16068f
    architecture: sam
    licence: Apache-2.0
    megabytes: 375
  inpaint:
    name: stable-diffusion-v1-5/stable-diffusion-inpainting
    revision: 8a4288a76071f7280aedbdb3253bdb9e9d5d84bb
    architecture: diffusion
    licence: OpenRAIL-M
    megabytes: 2740
  write:
    name: HuggingFaceTB/SmolLM2-1.7B-Instruct
    revision: 31b70e2e869a7173562077fd711b654946d38674
    architecture: causal
    licence: Apache-2.0
    megabytes: 3426
  embed:
    name: sentence-transformers/all-MiniLM-L6-v2
    revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    architecture: sentences
    licence: Apache-2.0
    megabytes: 91

# Written as `models` is in a settings file.
presets:
  large:
    detect: {name: facebook/detr-resnet-101, licence: Apache-2.0, pixels: 1066400}
    locate: {name: google/owlv2-large-patch14-ensemble, licence: Apache-2.0}
    match: {name: google/siglip-large-patch16-384, licence: Apache-2.0}
    segment: {name: facebook/sam-vit-large, licence: Apache-2.0}
    write: {name: Qwen/Qwen2.5-Coder-7B-Instruct, licence: Apache-2.0}
