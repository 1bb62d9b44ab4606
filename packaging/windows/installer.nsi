; Installs for one user, so it needs no administrator. make_installer.py defines the values.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Tulkki"
OutFile "${INSTALLER}"
InstallDir "$LOCALAPPDATA\Programs\Tulkki"

!include MUI2.nsh
!define WINDOW "$INSTDIR\tulkki-window.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Tulkki"
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Tulkki joins "Open with", and takes no format from the program that has it.
!macro Offer SUFFIX
  WriteRegStr HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "Tulkki.Document" ""
!macroend
!macro Withdraw SUFFIX
  DeleteRegValue HKCU "${CLASSES}\${SUFFIX}\OpenWithProgids" "Tulkki.Document"
!macroend
!include "${SUFFIXES}" ; the macro EachSuffix

; A running program can't be deleted, which stops us before its libraries are touched.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "${WINDOW}"
  Delete "$INSTDIR\tulkki.exe"
  IfErrors 0 closed
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Close Tulkki to go on." /SD IDCANCEL IDRETRY retry
    Abort
  closed:
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
  Delete "$INSTDIR\tulkki.png"
!macroend

Section
  IfFileExists "$INSTDIR\uninstall.exe" 0 first_time
    !insertmacro RemoveProgram
  first_time:
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Tulkki.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\Tulkki.Document\Application" "ApplicationName" "Tulkki"
  WriteRegStr HKCU "${CLASSES}\Tulkki.Document\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro EachSuffix Offer

  WriteRegStr HKCU "${LISTING}" "DisplayName" "Tulkki"
  WriteRegStr HKCU "${LISTING}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${LISTING}" "DisplayIcon" "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" "Publisher" "Tulkki contributors"
  WriteRegStr HKCU "${LISTING}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" "NoModify" 1
  WriteRegDWORD HKCU "${LISTING}" "NoRepair" 1
SectionEnd

; Models and settings are kept elsewhere, and stay.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Tulkki.lnk"
  !insertmacro EachSuffix Withdraw
  DeleteRegKey HKCU "${CLASSES}\Tulkki.Document"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
