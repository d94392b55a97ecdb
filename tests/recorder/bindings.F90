! The same calls through each Fortran binding, on four ranks. It is built with
! one of -DBINDING_mpifh, -DBINDING_usempi and -DBINDING_f08, and writes
! expected.RANK as traffic.h says.
#ifdef BINDING_f08
#define HANDLE(kind) type(kind)
#define ADDRESS type(c_ptr)
#else
#define HANDLE(kind) integer
#define ADDRESS integer(kind=MPI_ADDRESS_KIND)
#endif
! MPICH 4.0's older bindings store a status in an argument that MPI lacks.
#if defined(WITH_MPICH) && !defined(BINDING_f08)
#define PCONTROL(level) MPI_Pcontrol(level, ierr)
#else
#define PCONTROL(level) MPI_Pcontrol(level)
#endif
program bindings
    use, intrinsic :: iso_c_binding, only: c_ptr
#if defined(BINDING_f08)
    use mpi_f08
#elif defined(BINDING_usempi)
    use mpi
#endif
    implicit none
#ifdef BINDING_mpifh
    include 'mpif.h'
#endif
    integer, parameter :: note = 17
    integer, asynchronous :: sent(4096), got(4096), spare(4096)
    integer :: me, next, previous, ierr
    character(len=16) :: name

    call MPI_Init(ierr)
    call MPI_Comm_rank(MPI_COMM_WORLD, me, ierr)
    next = mod(me + 1, 4)
    previous = mod(me + 3, 4)
    sent = 0
    got = 0
    write (name, '(a, i0)') 'expected.', me
    open (note, file=name)
    call pairs()
    call groups()
    call remote()
    call files()
    close (note)
    call MPI_Finalize(ierr)

contains

    subroutine expect(from, to, integers, messages)
        integer, intent(in) :: from, to, integers, messages

        write (note, '(4(i0, 1x))') from, to, 4 * integers, messages
    end subroutine

    subroutine pairs()
        HANDLE(MPI_Request) :: requests(3)
        HANDLE(MPI_Comm) :: comm
        HANDLE(MPI_Datatype) :: column
        integer :: turn

        call MPI_Irecv(got, 1, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, &
                       requests(1), ierr)
        call MPI_Irecv(spare, 2, MPI_INTEGER, previous, 1, MPI_COMM_WORLD, &
                       requests(2), ierr)
        call MPI_Send(sent, 1, MPI_INTEGER, next, 0, MPI_COMM_WORLD, ierr)
        call MPI_Issend(sent, 2, MPI_INTEGER, next, 1, MPI_COMM_WORLD, &
                        requests(3), ierr)
        call MPI_Waitall(3, requests, MPI_STATUSES_IGNORE, ierr)
        call MPI_Send(sent, 99, MPI_INTEGER, MPI_PROC_NULL, 0, &
                      MPI_COMM_WORLD, ierr)
        call expect(me, next, 3, 2)

        call MPI_Type_vector(4, 1, 9, MPI_INTEGER, column, ierr)
        call MPI_Type_commit(column, ierr)
        call MPI_Send_init(sent, 1, column, next, 0, MPI_COMM_WORLD, &
                           requests(1), ierr)
        call MPI_Recv_init(got, 4, MPI_INTEGER, previous, 0, MPI_COMM_WORLD, &
                           requests(2), ierr)
        call MPI_Startall(2, requests, ierr)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
        call MPI_Start(requests(2), ierr)
        call MPI_Start(requests(1), ierr)
        call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, ierr)
        call MPI_Request_free(requests(1), ierr)
        call MPI_Request_free(requests(2), ierr)
        call MPI_Type_free(column, ierr)
        call expect(me, next, 8, 2)

        ! The second communicator may get the handle of the first.
        do turn = 1, 2
            call MPI_Comm_split(MPI_COMM_WORLD, 0, ieor(me, turn), comm, ierr)
            call MPI_Sendrecv_replace(got, 16, MPI_INTEGER, me, 0, me, 0, &
                                      comm, MPI_STATUS_IGNORE, ierr)
            call MPI_Comm_free(comm, ierr)
            call expect(me, ieor(me, turn), 16, 1)
        end do
    end subroutine

    subroutine groups()
        integer :: counts(4), places(4), peer

        call MPI_Allreduce(MPI_IN_PLACE, got, 32, MPI_INTEGER, MPI_SUM, &
                           MPI_COMM_WORLD, ierr)
        call expect(me, ieor(me, 1), 32, 1)
        call expect(me, ieor(me, 2), 32, 1)
        counts = 64
        places = [0, 100, 200, 300]
        call MPI_Alltoallv(sent, counts, places, MPI_INTEGER, got, counts, &
                           places, MPI_INTEGER, MPI_COMM_WORLD, ierr)
        call MPI_Alltoall(MPI_IN_PLACE, 0, MPI_INTEGER, got, 128, &
                          MPI_INTEGER, MPI_COMM_WORLD, ierr)
        do peer = 1, 3
            call expect(me, mod(me + peer, 4), 192, 2)
        end do
        call PCONTROL(0)
        call MPI_Bcast(got, 999, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
        call PCONTROL(1)
    end subroutine

    subroutine remote()
        integer(kind=MPI_ADDRESS_KIND), parameter :: bytes = 16384, start = 0
        HANDLE(MPI_Win) :: win
        ADDRESS :: base

        call MPI_Win_allocate(bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, base, &
                              win, ierr)
        call MPI_Win_fence(0, win, ierr)
        call MPI_Put(sent, 256, MPI_INTEGER, next, start, 256, MPI_INTEGER, &
                     win, ierr)
        call MPI_Win_fence(0, win, ierr)
        call MPI_Get(got, 512, MPI_INTEGER, next, start, 512, MPI_INTEGER, &
                     win, ierr)
        call MPI_Win_fence(0, win, ierr)
        call MPI_Win_free(win, ierr)
        call expect(me, next, 256, 1)
        call expect(next, me, 512, 1)
    end subroutine

    subroutine files()
        integer(kind=MPI_OFFSET_KIND) :: offset
        HANDLE(MPI_File) :: file

        offset = 8192 * me
        call MPI_File_open(MPI_COMM_WORLD, 'data', &
                           MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, &
                           file, ierr)
        call MPI_File_set_view(file, offset, MPI_INTEGER, MPI_INTEGER, &
                               'native', MPI_INFO_NULL, ierr)
        call MPI_File_write_all(file, sent, 2048, MPI_INTEGER, &
                                MPI_STATUS_IGNORE, ierr)
        call MPI_File_close(file, ierr)
        if (me > 0) call expect(me, me - 1, 1024, 1)
        if (me < 3) call expect(me, me + 1, 1024, 1)
    end subroutine
end program
