/* Windows gives a refresh rate of 0 or 1 for "the hardware's default", as in some virtual machines.
 * Slint 1.18 divides by it, so the window would crash or draw once a second. The linker puts this
 * in place of the call that winit makes. */
#include <windows.h>

extern __typeof__(EnumDisplaySettingsExW) *__real___imp_EnumDisplaySettingsExW;

BOOL WINAPI __wrap_EnumDisplaySettingsExW(LPCWSTR device, DWORD number, DEVMODEW *mode, DWORD flags)
{
    BOOL is_found = __real___imp_EnumDisplaySettingsExW(device, number, mode, flags);
    if (is_found && mode->dmDisplayFrequency <= 1)
        mode->dmDisplayFrequency = 60;
    return is_found;
}

__typeof__(EnumDisplaySettingsExW) *__wrap___imp_EnumDisplaySettingsExW = __wrap_EnumDisplaySettingsExW;
