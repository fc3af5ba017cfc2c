# The model behind each role. `megabytes` is the size of the download.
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
     broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, dining table, toilet, tv, laptop,
     mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase, scissors,
     teddy bear, hair drier, toothbrush]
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
write:
  name: HuggingFaceTB/SmolLM2-1.7B-Instruct
  revision: 31b70e2e869a7173562077fd711b654946d38674
  architecture: causal
  licence: Apache-2.0
  megabytes: 3426
