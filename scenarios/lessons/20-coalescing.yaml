title: Neighbouring threads, neighbouring addresses
lesson:
  question: Why does it matter which addresses a warp's threads load?
  chapter: Warps
gpu: toy
hardware: {warps_per_sm: 16, schedulers: 2, bandwidth: 64 GB/s}
kernels:
  - name: rows
    grid: 16
    block: 256
    program: |
      repeat 8             # for (k = 0; k < 8; k++)
        ldg  v sectors=4   #   v = x[k * n + i]
        fadd s, s, v       #   s += v
      end
steps:
  - caption: >
      Memory moves in sectors of 32 bytes. Here neighbouring threads read neighbouring floats, so one warp's load is
      merged, or "coalesced", into {dram_bytes / 32 / (warp_instructions / 2):0} sectors. Every byte that moves is
      wanted.
    view: code
    select: warp A0
    at: 50
    expect: dram_bytes == grid * block * 8 * 4
  - caption: >
      The whole run moves {dram_bytes} and takes {cycles} cycles. "DRAM use", on the left, is {dram_pct}: there is
      bandwidth to spare.
    view: stats
    at: end
    expect: dram_pct < 70
  - caption: Make x one field in an array of eight-float structs. How much data moves?
    choices:
      - text: The same, as the same floats are read
        why: Each float now brings its whole sector with it.
      - text: Eight times as much
        right: true
      - text: Thirty-two times as much
        why: A warp needs 32 sectors, but it needed 4 before, not 1.
  - caption: >
      Each lane now needs a sector of its own, and uses an eighth of it. The run moves {dram_bytes}, DRAM use is
      {dram_pct}, and it takes {cycles / before.cycles:1} times as long.
    set:
      program: |
        repeat 8             # for (k = 0; k < 8; k++)
          ldg  v sectors=32  #   v = body[k * n + i].x
          fadd s, s, v       #   s += v
        end
    expect: [dram_bytes == 8 * before.dram_bytes, dram_pct > 90, cycles > 4 * before.cycles]
  - caption: >
      Every load now stands in line behind the others. Idle memory would answer in {hardware.latency.dram} cycles, but
      this load still has {warp.wait} to go.
    view: code
    at: 3000 then warp A0 issues ldg + 5
    why: true
    expect: warp.wait > 2 * hardware.latency.dram
  - caption: >
      Twice the warps on each SM change nothing: {cycles} cycles. They only make the line longer. Occupancy cannot
      mend an access pattern, so let neighbouring threads touch neighbouring addresses.
    set: {hardware.warps_per_sm: 32}
    view: stats
    at: end
    expect: [warps_per_sm == 2 * before.warps_per_sm, cycles ~ before.cycles]
