# Each block sums 256 floats: a tree in shared memory down to one warp, then shuffles, then one atomic.
# Half of the remaining warps drop out at each level, and wait at the barrier for the rest.
title: Sum reduction, with warps waiting at barriers
gpu: rtx3080
kernels:
  - name: reduce
    grid: 8192
    block: 256
    registers: 16
    static_shared: 1 KiB
    program: |
      imad p, block, thread    # p = &in[i]
      ldg  sum, p              # sum = *p
      sts  sum                 # part[t] = sum
      bar                      # __syncthreads()
      if thread < 128          # if (t < 128)
        lds  other             #   other = part[t + 128]
        fadd sum, sum, other   #   sum += other
        sts  sum               #   part[t] = sum
      end
      bar                      # __syncthreads()
      if thread < 64           # if (t < 64)
        lds  other             #   other = part[t + 64]
        fadd sum, sum, other   #   sum += other
        sts  sum               #   part[t] = sum
      end
      bar                      # __syncthreads()
      if thread < 32           # if (t < 32)
        lds  other             #   other = part[t + 32]
        fadd sum, sum, other   #   sum += other
        repeat 5               #   for (d = 16; d > 0; d /= 2)
          shfl other, sum      #     other = __shfl_down_sync(~0, sum, d)
          fadd sum, sum, other #     sum += other
        end
        if lane == 0           #   if (t == 0)
          red sum ways=1 l2=100%  #     atomicAdd(total, sum)
        end
      end
expect:
  - theoretical_occupancy_pct == 100
  - stall_pct.barrier > 10
  - achieved_occupancy_pct < theoretical_occupancy_pct
