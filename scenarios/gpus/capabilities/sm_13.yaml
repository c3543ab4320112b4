name: sm_13
base: sm_12
typical: gtx280
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 1.3
