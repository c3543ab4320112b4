name: sm_61
base: pascal
typical: gtx1080ti
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 6.1
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      shared_per_sm: 96 KiB
