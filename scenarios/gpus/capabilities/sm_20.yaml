name: sm_20
base: fermi
typical: gtx480
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 2.0
      dual_issue: false
      throughput.fp32: 32
      throughput.sfu: 4
