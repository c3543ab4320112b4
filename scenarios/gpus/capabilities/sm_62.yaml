name: sm_62
base: pascal
typical: tx2
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 6.2
      concurrent_kernels: 16
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      registers_per_block: 32K
