format: 1
operations:
  Region.sharpness:
    signatures: ["sharpness() -> float"]
    short: how crisp its edges are, from 0 up; under 5 is blurry
    examples: ["return image.sharpness() > 5"]
    question_types: [attr, global]
    function: quality.py:sharpness
    batch: 8
