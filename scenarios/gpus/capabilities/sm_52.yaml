name: sm_52
base: maxwell
typical: gtx980
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 5.2
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      shared_per_sm: 96 KiB
