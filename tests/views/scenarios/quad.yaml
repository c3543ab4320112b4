title: Four schedulers, limited by shared memory
gpu: toy
hardware:
  {sms: 2, schedulers: 4, warps_per_sm: 48, blocks_per_sm: 16, rules: hardware, shared_reserved: 1024, bandwidth: 100 GB/s}
kernels:
  - name: blur
    grid: 14
    block: 16x16
    registers: 40
    shared: 13 KiB
    program: |
      ldg   v              # v = in[i]
      sts   v              # tile[t] = v
      bar                  # __syncthreads()
      repeat 9
        lds   a
        ffma  sum, a, sum
      end
      stg   sum
