# The simplest memory-bound kernel: each thread loads two floats and stores one.
# Try --block 32: block slots then cap occupancy, and too few loads are in flight to keep DRAM busy.
title: Vector add, limited by DRAM bandwidth
gpu: rtx3080
kernels:
  - name: add
    grid: 16384
    block: 256
    registers: 12
    program: |
      imad i, block, thread  # i = blockIdx.x * blockDim.x + threadIdx.x
      imad pa, i             # &a[i]
      imad pb, i             # &b[i]
      ldg  x, pa             # x = a[i]
      ldg  y, pb             # y = b[i]
      imad pc, i             # &c[i]
      fadd sum, x, y         # x + y: the warp waits here, not at the loads
      stg  sum, pc           # c[i] = x + y
expect:
  - theoretical_occupancy_pct == 100
  - dram_bytes == 3 * 4 * grid * block
  - dram_pct > 70
  - top_stall == long_scoreboard
