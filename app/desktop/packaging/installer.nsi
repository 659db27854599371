; Installs for one user, so it needs no administrator. windows.sh defines VERSION, ROOT, REMOVALS,
; ICON, SIDE and OUTPUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Wuzi"
!define WINDOW "$INSTDIR\wuzi-window.exe"

Name "$(NAME)"
OutFile "${OUTPUT}"
; The profile is in $LOCALAPPDATA\Wuzi, which nothing here touches.
InstallDir "$LOCALAPPDATA\Programs\Wuzi"
BrandingText "Wuzi ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${SIDE}"
!define MUI_WELCOMEFINISHPAGE_BITMAP_STRETCH AspectFitHeight
!define MUI_WELCOMEPAGE_TEXT "$(WELCOME)"
!define MUI_FINISHPAGE_TEXT "$(FIREWALL)"
!define MUI_FINISHPAGE_TEXT_LARGE
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(PROFILE_STAYS)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text name english chinese
  LangString ${name} ${LANG_ENGLISH} "${english}"
  LangString ${name} ${LANG_SIMPCHINESE} "${chinese}"
!macroend
!insertmacro Text NAME "Wuzi" "五子"
!insertmacro Text WELCOME "Wuzi is Gomoku and Renju with the people around you.$\n$\nIt will be installed for you alone, which needs no administrator. If you have used Wuzi before, your games and settings stay." "五子：和身边的人下五子棋、连珠。$\n$\n只为当前用户安装，无需管理员权限。如果以前用过五子，对局和设置都会保留。"
!insertmacro Text FIREWALL "Wuzi is in the Start menu.$\n$\nIf Windows asks whether Wuzi may use the network, allow it, so that your colleagues can find you." "五子已添加到“开始”菜单。$\n$\n如果 Windows 询问是否允许五子使用网络，请选择允许，这样同事才能找到你。"
!insertmacro Text PROFILE_STAYS "Wuzi will be removed. Your key, games and settings stay, in $LOCALAPPDATA\Wuzi." "即将卸载五子。你的密钥、对局和设置会保留在 $LOCALAPPDATA\Wuzi。"
!insertmacro Text RUNNING "Wuzi is running. Close it, then try again." "五子正在运行。请先关闭，然后重试。"
!insertmacro Text RECORD "Gomoku game" "五子棋棋谱"

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName "Wuzi"
VIAddVersionKey /LANG=0 FileDescription "Wuzi 五子 Setup"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "The Wuzi authors. MIT or Apache-2.0."

!macro ForEachProgram action
  !insertmacro ${action} wuzi-window.exe
  !insertmacro ${action} wuzi.exe
  !insertmacro ${action} pbrain-wuzi.exe
  !insertmacro ${action} wuzi-server.exe
!macroend

; A running program cannot be opened for writing.
!macro AwaitClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(RUNNING)" /SD IDCANCEL IDCANCEL`
      Abort "$(RUNNING)"
    ${EndIf}
  ${Loop}
!macroend

; Not .lib: most files of that name are not RenLib's.
!macro ForEachType action
  !insertmacro ${action} .wuzi
  !insertmacro ${action} .sgf
  !insertmacro ${action} .psq
  !insertmacro ${action} .rif
!macroend

; A type that another program has stays its own, and Wuzi is offered under "Open with".
!macro Claim extension
  WriteRegStr HKCU "${CLASSES}\${extension}\OpenWithProgids" "Wuzi.Game" ""
  ReadRegStr $0 HKCR "${extension}" ""
  ${If} $0 == ""
    WriteRegStr HKCU "${CLASSES}\${extension}" "" "Wuzi.Game"
  ${EndIf}
!macroend

!macro Release extension
  DeleteRegValue HKCU "${CLASSES}\${extension}\OpenWithProgids" "Wuzi.Game"
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}\OpenWithProgids"
  ReadRegStr $0 HKCU "${CLASSES}\${extension}" ""
  ${If} $0 == "Wuzi.Game"
    DeleteRegValue HKCU "${CLASSES}\${extension}" ""
  ${EndIf}
  DeleteRegKey /ifempty HKCU "${CLASSES}\${extension}"
!macroend

!macro AnnounceTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro ForEachProgram AwaitClosed
  SetOutPath "$INSTDIR"
  File /r "${ROOT}/*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  ; Both names, so that a search of the Start menu finds it in either language.
  CreateShortcut "$SMPROGRAMS\Wuzi 五子.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\Wuzi.Game" "" "$(RECORD)"
  WriteRegStr HKCU "${CLASSES}\Wuzi.Game\DefaultIcon" "" "${WINDOW},0"
  WriteRegStr HKCU "${CLASSES}\Wuzi.Game\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro ForEachType Claim
  !insertmacro AnnounceTypes

  WriteRegStr HKCU "${ENTRY}" DisplayName "Wuzi 五子"
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${WINDOW},0"
  WriteRegStr HKCU "${ENTRY}" Publisher "The Wuzi authors"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro ForEachProgram AwaitClosed
  !insertmacro ForEachType Release
  DeleteRegKey HKCU "${CLASSES}\Wuzi.Game"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro AnnounceTypes
  Delete "$SMPROGRAMS\Wuzi 五子.lnk"

  ; By name, since the folder may have been given other files.
  !include "${REMOVALS}"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
SectionEnd
