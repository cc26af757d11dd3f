/* An xclbin, with its kernels, their compute units and arguments, and its banks. */
#ifndef WEFT_XRT_XCLBIN_H
#define WEFT_XRT_XCLBIN_H

#include "weft_handle.h"
#include "xrt_uuid.h"

#ifdef __cplusplus
#include <iterator>
#if __cplusplus >= 201703L
#include <string_view>
#endif

namespace xrt {
namespace detail {

/* Something in an xclbin, which it keeps alive. */
template <typename Info> class part {
  public:
    part() = default;
    part(std::shared_ptr<void> xclbin, uint32_t index, const Info &info)
        : xclbin_(std::move(xclbin)), index_(index), info_(info) {}
    explicit operator bool() const { return xclbin_ != nullptr; }

  protected:
    static std::string text(const char *characters) { return characters ? characters : ""; }

    std::shared_ptr<void> xclbin_;
    uint32_t index_ = 0;
    Info info_{};
};

} // namespace detail

class xclbin : public detail::handle {
  public:
    enum class target_type {
        hw,
        sw_emu,
        hw_emu
    };

    class mem : public detail::part<weft_xrt_bank_info> {
      public:
        enum class memory_type : uint8_t {
            ddr3,
            ddr4,
            dram,
            streaming,
            preallocated_global,
            are,
            hbm,
            bram,
            uram,
            streaming_connection,
            host,
        };

        mem() = default;
        mem(const std::shared_ptr<void> &xclbin, uint32_t index)
            : part(xclbin, index,
                   detail::get<weft_xrt_bank_info>("xrt::xclbin::mem", weft_xrt_xclbin_bank, xclbin.get(),
                                                   index)) {}

        std::string get_tag() const { return text(info_.tag); }
        /* All banks are the device's one memory. */
        uint64_t get_base_address() const { return 0; }
        uint64_t get_size_kb() const { return info_.bytes / 1024; }
        bool get_used() const { return info_.is_used; }
        memory_type get_type() const { return static_cast<memory_type>(info_.type); }
        int32_t get_index() const { return *this ? static_cast<int32_t>(index_) : -1; }
    };

    class arg : public detail::part<weft_xrt_argument_info> {
      public:
        arg() = default;
        arg(const std::shared_ptr<void> &xclbin, const std::vector<uint32_t> &units, uint32_t index) {
            xclbin_ = xclbin;
            index_ = index;
            for (uint32_t unit : units) {
                detail::check("xrt::xclbin::arg",
                              weft_xrt_xclbin_argument(xclbin.get(), unit, index, &info_));
                if (info_.kind == WEFT_XRT_BUFFER &&
                    std::find(banks_.begin(), banks_.end(), info_.bank) == banks_.end())
                    banks_.push_back(info_.bank);
            }
        }

        std::string get_name() const { return text(info_.name); }
        std::string get_port() const { return text(info_.port); }
        std::string get_host_type() const { return text(info_.type); }
        uint64_t get_size() const { return info_.bytes; }
        uint64_t get_offset() const { return info_.offset; }
        size_t get_index() const { return index_; }
        std::vector<mem> get_mems() const {
            std::vector<mem> mems;
            for (int32_t bank : banks_)
                mems.emplace_back(xclbin_, static_cast<uint32_t>(bank));
            return mems;
        }

      private:
        std::vector<int32_t> banks_;
    };

  private:
    /* One compute unit, or all of a kernel. */
    class units : public detail::part<weft_xrt_unit_info> {
      public:
        units() = default;
        units(const std::shared_ptr<void> &xclbin, const std::vector<uint32_t> &indices)
            : part(xclbin, indices[0], describe(xclbin.get(), indices[0])), indices_(indices) {}

        size_t get_num_args() const { return info_.argument_count; }
        arg get_arg(int32_t index) const { return arg(xclbin_, indices_, static_cast<uint32_t>(index)); }
        std::vector<arg> get_args() const {
            std::vector<arg> args;
            for (uint32_t i = 0; i < info_.argument_count; i++)
                args.emplace_back(xclbin_, indices_, i);
            return args;
        }

      protected:
        std::vector<uint32_t> indices_;
    };

  public:
    class ip : public units {
      public:
        enum class control_type : uint8_t {
            hs = 0,
            chain = 1,
            none = 2,
            fa = 5
        };
        enum class ip_type : uint8_t {
            pl = 1,
            ps = 7
        };
        using units::units;

        std::string get_name() const { return *this ? text(info_.kernel) + ":" + info_.instance : ""; }
        ip_type get_type() const { return ip_type::pl; }
        control_type get_control_type() const { return static_cast<control_type>(info_.control); }
        uint64_t get_base_address() const { return info_.base_address; }
        size_t get_size() const { return info_.register_bytes; }
    };

    class kernel : public units {
      public:
        enum class kernel_type : uint8_t {
            none,
            pl,
            ps,
            dpu
        };
        using units::units;

        std::string get_name() const { return text(info_.kernel); }
        kernel_type get_type() const { return kernel_type::pl; }
        std::vector<ip> get_cus(const std::string &name = "") const {
            return *this ? ips_named(xclbin_, name.empty() ? get_name() : name) : std::vector<ip>();
        }
        ip get_cu(const std::string &name) const { return first_of(get_cus(name)); }
    };

    /* No xclbin of Weft's has any. */
    struct aie_partition {
        uint64_t get_inference_fingerprint() const { return 0; }
        uint64_t get_pre_post_fingerprint() const { return 0; }
        uint32_t get_operations_per_cycle() const { return 0; }
    };

    xclbin() = default;
    explicit xclbin(detail::adopted made) : handle(made) {}
    explicit xclbin(std::shared_ptr<void> shared) { shared_ = std::move(shared); }
    explicit xclbin(const std::string &path) : xclbin(path.c_str()) {}
    explicit xclbin(const char *path) : handle(detail::make("xrt::xclbin", weft_xrt_xclbin_read, path)) {}
    explicit xclbin(const std::vector<char> &data) : xclbin(data.data(), data.size()) {}
    explicit xclbin(const axlf *data) : xclbin(data, SIZE_MAX) {}
#if __cplusplus >= 201703L
    explicit xclbin(const std::string_view &data) : xclbin(data.data(), data.size()) {}
#endif

    std::vector<kernel> get_kernels() const {
        std::vector<kernel> kernels;
        for (uint32_t unit : indices_named(raw(), "")) {
            std::vector<uint32_t> all = indices_named(raw(), describe(raw(), unit).kernel);
            if (all[0] == unit)
                kernels.emplace_back(shared_, all);
        }
        return kernels;
    }
    kernel get_kernel(const std::string &name) const {
        std::vector<uint32_t> all = indices_named(raw(), name);
        return all.empty() || name.empty() ? kernel() : kernel(shared_, all);
    }
    std::vector<ip> get_ips(const std::string &name = "") const {
        return ips_named(shared_, name);
    }
    ip get_ip(const std::string &name) const {
        return first_of(get_ips(name));
    }
    std::vector<mem> get_mems() const {
        std::vector<mem> mems;
        for (uint32_t i = 0, count = info(raw()).bank_count; i < count; i++)
            mems.emplace_back(shared_, i);
        return mems;
    }

    std::vector<aie_partition> get_aie_partitions() const {
        return {};
    }

    std::string get_xsa_name() const {
        return WEFT_XRT_PLATFORM;
    }
    std::string get_fpga_device_name() const {
        return WEFT_XRT_PLATFORM;
    }
    uuid get_uuid() const {
        return *this ? uuid(info(raw()).uuid) : uuid();
    }
    uuid get_interface_uuid() const {
        return uuid();
    }
    target_type get_target_type() const {
        return target_type::hw_emu;
    }
    const axlf *get_axlf() const {
        return static_cast<const axlf *>(info(raw()).file);
    }
    template <typename Section, typename Kind> Section get_axlf_section(Kind) const {
        detail::lack("xrt::xclbin::get_axlf_section");
    }

  private:
    xclbin(const void *data, size_t bytes)
        : handle(detail::make("xrt::xclbin", weft_xrt_xclbin_parse, data, bytes)) {}

    static weft_xrt_xclbin_info info(void *xclbin) {
        return detail::get<weft_xrt_xclbin_info>("xrt::xclbin", weft_xrt_xclbin_query, xclbin);
    }
    static weft_xrt_unit_info describe(void *xclbin, uint32_t unit) {
        return detail::get<weft_xrt_unit_info>("xrt::xclbin::ip", weft_xrt_xclbin_unit, xclbin, unit);
    }
    /* An empty name takes in all. */
    static std::vector<uint32_t> indices_named(void *xclbin, const std::string &name) {
        std::vector<uint32_t> indices;
        for (uint32_t i = 0, count = info(xclbin).unit_count; i < count; i++) {
            weft_xrt_unit_info unit = describe(xclbin, i);
            if (name.empty() || weft_xrt_unit_has_name(&unit, name.c_str()))
                indices.push_back(i);
        }
        return indices;
    }
    static std::vector<ip> ips_named(const std::shared_ptr<void> &xclbin, const std::string &name) {
        std::vector<ip> ips;
        for (uint32_t unit : indices_named(xclbin.get(), name))
            ips.emplace_back(xclbin, std::vector<uint32_t>(1, unit));
        return ips;
    }
    static ip first_of(const std::vector<ip> &ips) {
        return ips.empty() ? ip() : ips[0];
    }
};

} // namespace xrt

extern "C" {
#endif

xrtXclbinHandle xrtXclbinAllocFilename(const char *path);
xrtXclbinHandle xrtXclbinAllocAxlf(const struct axlf *data);
xrtXclbinHandle xrtXclbinAllocRawData(const char *data, int size);
int xrtXclbinFreeHandle(xrtXclbinHandle xclbin);
int xrtXclbinGetUUID(xrtXclbinHandle xclbin, xuid_t uuid);
int xrtXclbinGetXSAName(xrtXclbinHandle xclbin, char *name, int room, int *size);
int xrtXclbinGetData(xrtXclbinHandle xclbin, char *data, int room, int *size);
size_t xrtXclbinGetNumKernels(xrtXclbinHandle xclbin);
size_t xrtXclbinGetNumKernelComputeUnits(xrtXclbinHandle xclbin);
int xrtXclbinUUID(xclDeviceHandle device, xuid_t uuid);

#ifdef __cplusplus
}
#endif

#endif
