# C = A x B for a 512 x 128 A and a 128 x 512 B, in 16 x 16 tiles. Compare with matmul-naive: global loads fall
# 16-fold, and the warps now queue for shared memory. The L2 hit rate is an estimate.
title: Tiled matrix multiply, through shared memory
gpu: rtx3080
kernels:
  - name: matmul
    grid: 32x32
    block: 16x16
    registers: 40
    static_shared: 2 KiB
    program: |
      imad pa, block, thread       # pa = &A[row][tx]
      imad pb, block, thread       # pb = &B[ty][col]
      repeat 8                     # for each tile along k
        ldg  a, pa l2=95%          #   a = A[row][tile + tx]
        ldg  b, pb l2=95%          #   b = B[tile + ty][col]
        iadd pa, pa, 64
        iadd pb, pb, pitch
        sts  a                     #   As[ty][tx] = a
        sts  b                     #   Bs[ty][tx] = b
        bar                        #   __syncthreads()
        repeat 8                   #   for (k = 0; k < 16; k += 2)
          lds  row bytes=8         #     As[ty][k], As[ty][k + 1]
          lds  b0                  #     Bs[k][tx]
          lds  b1                  #     Bs[k + 1][tx]
          ffma sum, row, b0, sum   #     sum += As[ty][k] * b0
          ffma sum, row, b1, sum   #     sum += As[ty][k + 1] * b1
        end
        bar                        #   __syncthreads()
      end
      stg  sum                     # C[row][col] = sum
expect:
  - theoretical_occupancy_pct == 100
  - stall.mio_throttle + stall.short_scoreboard > stall.long_scoreboard
