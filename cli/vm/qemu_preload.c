/* Preloaded into QEMU. Its proxy device hands its interrupt line to KVM even where KVM is not in use, and
   after release 7 QEMU then follows a null pointer to KVM's state. With this empty state the request fails,
   as it did in QEMU 7. The card does not use that line. */

/* QEMU exports this for its modules. The scripts and wrappers that may start it have none. */
extern void *kvm_state __attribute__((weak));

/* Far more than QEMU's structure takes. Its descriptor is then 0, which is open on /dev/null. */
static _Alignas(64) char empty_state[1 << 20];

__attribute__((constructor)) static void give_kvm_an_empty_state(void) {
    if (&kvm_state)
        kvm_state = empty_state;
}
