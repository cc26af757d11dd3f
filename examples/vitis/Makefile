# An ordinary Vitis build, with nothing of Weft in it. Run it as: weft vitis -- make run PLATFORM=weft
TARGET ?= hw_emu
BUILD := build/$(TARGET)
VPP = v++ -t $(TARGET) --platform $(or $(PLATFORM),$(error give PLATFORM=NAME))
CXXFLAGS += -std=c++17 -Wall -I'$(XILINX_XRT)/include' -I'$(XILINX_HLS)/include'
LDLIBS += -L'$(XILINX_XRT)/lib' -lxrt_coreutil -pthread

.PHONY: all run clean
all: $(BUILD)/host $(BUILD)/emphasis.xclbin $(BUILD)/emconfig.json

run: all
	$(if $(filter %_emu,$(TARGET)),XCL_EMULATION_MODE=$(TARGET)) $(BUILD)/host $(BUILD)/emphasis.xclbin

$(BUILD)/emphasis.xo: src/emphasis.cpp src/emphasis.h | $(BUILD)
	$(VPP) -c -k emphasis -o $@ $<

$(BUILD)/emphasis.xclbin: $(BUILD)/emphasis.xo link.cfg
	$(VPP) -l --config link.cfg -o $@ $<

$(BUILD)/emconfig.json: | $(BUILD)
	emconfigutil --platform $(PLATFORM) --od $(BUILD)

$(BUILD)/host: src/host.cpp src/emphasis.h | $(BUILD)
	$(CXX) $(CXXFLAGS) -o $@ $< $(LDLIBS)

$(BUILD):
	mkdir -p $@

clean:
	rm -rf build
