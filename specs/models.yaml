# The model behind each role. `megabytes` is the size of the download.
detect:
  name: facebook/detr-resnet-50
  revision: 1d5f47bd3bdd2c4bbfa585418ffe6da5028b4c0b
  architecture: detr
  licence: Apache-2.0
  megabytes: 167
  pixels: 730000
  threshold: 0.65
  # The checkpoint lists these, but COCO has no boxes for them: it would count 0 of each.
  untrained_labels: [N/A, street sign, hat, shoe, eye glasses, plate, mirror, window, desk, door, blender]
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
