// Rust's standard library takes its random numbers from bcryptprimitives.dll, which is part of
// Windows 10 and not of Wine 8. This stands in for it during the check, and is never shipped.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return RtlGenRandom(bytes, (ULONG)count);
}
