NVCC ?= nvcc
# PTX for the oldest GPU that CUDA 13 supports, which the driver compiles for any later one.
NVCCFLAGS ?= -O2 -arch=sm_75

.PHONY: probe
probe: $(BUILD)/probe

$(BUILD)/probe: tests/hardware/probe.cu
	@command -v $(NVCC) >/dev/null || { echo "The probe needs nvcc, from the CUDA toolkit." >&2; exit 1; }
	@mkdir -p $(@D)
	$(NVCC) $(NVCCFLAGS) -o $@ $<
