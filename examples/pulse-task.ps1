# Untested. It polls Pulse from Task Scheduler, which Keeptime does not manage. For obligations, name
# obligations-check.exe in a second task. Run reconcile init first, and read what a run finds with remind list.
# conhost.exe --headless keeps a window from flashing at each run. Without the settings, a task does not start on battery.
$poll = New-ScheduledTaskAction -Execute conhost.exe -Argument '--headless "C:\Program Files\Keeptime\pulse-poll.exe" --announce'
$often = New-ScheduledTaskTrigger -Once -At (Get-Date) -RepetitionInterval (New-TimeSpan -Minutes 5)
$always = New-ScheduledTaskSettingsSet -AllowStartIfOnBatteries -DontStopIfGoingOnBatteries -StartWhenAvailable
Register-ScheduledTask -TaskName 'Keeptime Pulse' -Action $poll -Trigger $often -Settings $always
